/**
 * Connections to an AMQP broker, and their recovery. This package and those inside it are the only
 * users of the AMQP client.
 */
@NullMarked
package dev.podrpc.internal.transport.amqp;

import org.jspecify.annotations.NullMarked;
