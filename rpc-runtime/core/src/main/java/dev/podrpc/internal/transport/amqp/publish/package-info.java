/** Sends requests to the broker, and reports what came back for each. */
@NullMarked
package dev.podrpc.internal.transport.amqp.publish;

import org.jspecify.annotations.NullMarked;
