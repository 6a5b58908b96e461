/** Uses the broker as the lock and the directory of session keys. */
@NullMarked
package dev.podrpc.internal.transport.amqp.lease;

import org.jspecify.annotations.NullMarked;
