/**
 * What the engine needs from a broker, in terms that name no broker. A call is an {@link
 * dev.podrpc.internal.transport.Exchange} of frames between a caller and a pod.
 */
@NullMarked
package dev.podrpc.internal.transport;

import org.jspecify.annotations.NullMarked;
