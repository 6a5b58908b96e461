/**
 * The items of a stream, with their order and credit. An {@link
 * dev.podrpc.internal.flow.ItemSender} is at one end and an {@link
 * dev.podrpc.internal.flow.ItemReceiver} at the other. Neither knows whether it is in a caller or
 * in a pod.
 */
@NullMarked
package dev.podrpc.internal.flow;

import org.jspecify.annotations.NullMarked;
