/**
 * The calling side. A {@link dev.podrpc.internal.client.ClientCall} is one call as the user sees
 * it, and a {@link dev.podrpc.internal.client.CallAttempt} is one request sent for that call.
 */
@NullMarked
package dev.podrpc.internal.client;

import org.jspecify.annotations.NullMarked;
