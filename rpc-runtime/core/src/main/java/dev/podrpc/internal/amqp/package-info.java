/**
 * Connections, queues and messages, and their recovery. It is the only user of the AMQP client, and
 * knows nothing of what a message says.
 */
@NullMarked
package dev.podrpc.internal.amqp;

import org.jspecify.annotations.NullMarked;
