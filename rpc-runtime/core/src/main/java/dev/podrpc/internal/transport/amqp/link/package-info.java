/** Joins the two sides of the AMQP transport, for the runtime to use. */
@NullMarked
package dev.podrpc.internal.transport.amqp.link;

import org.jspecify.annotations.NullMarked;
