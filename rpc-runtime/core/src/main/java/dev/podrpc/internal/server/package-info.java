/**
 * The serving side. A {@link dev.podrpc.internal.server.ServedQueue} routes each request. From then
 * on a {@link dev.podrpc.internal.server.ServerCall} owns it, until it has ended.
 */
@NullMarked
package dev.podrpc.internal.server;

import org.jspecify.annotations.NullMarked;
