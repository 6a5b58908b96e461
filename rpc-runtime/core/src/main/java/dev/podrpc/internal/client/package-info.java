/**
 * The calling side. An {@link dev.podrpc.internal.client.Invocation} says what to call. A {@link
 * dev.podrpc.internal.client.ClientCall} takes it through a chain of steps, the last of which sends
 * each {@link dev.podrpc.internal.client.Attempt}.
 */
@NullMarked
package dev.podrpc.internal.client;

import org.jspecify.annotations.NullMarked;
