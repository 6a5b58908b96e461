/** Turns calls into the wire's envelopes, routes and JSON, and back. It does no I/O. */
@NullMarked
package dev.podrpc.internal.wire;

import org.jspecify.annotations.NullMarked;
