/** Puts several calls' messages in one AMQP message, since the broker's cost is per message. */
@NullMarked
package dev.podrpc.internal.transport.amqp.pack;

import org.jspecify.annotations.NullMarked;
