/** A real AMQP broker for tests, and the means to cut a pod off from it and to move time. */
@NullMarked
package dev.podrpc.testing;

import org.jspecify.annotations.NullMarked;
