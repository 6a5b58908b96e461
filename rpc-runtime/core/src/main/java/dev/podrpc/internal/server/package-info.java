/**
 * The serving side: it routes each request, runs its handler, and turns the result into a reply.
 */
@NullMarked
package dev.podrpc.internal.server;

import org.jspecify.annotations.NullMarked;
