/**
 * Connections to the broker, and their recovery. This package and the two inside it are the only
 * users of the AMQP client. They do not look into the bodies of messages.
 */
@NullMarked
package dev.podrpc.internal.amqp;

import org.jspecify.annotations.NullMarked;
