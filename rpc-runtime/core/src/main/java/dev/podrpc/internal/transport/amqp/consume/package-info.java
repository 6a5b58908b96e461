/** Takes requests from the broker's queues, sends their replies, and acknowledges them. */
@NullMarked
package dev.podrpc.internal.transport.amqp.consume;

import org.jspecify.annotations.NullMarked;
