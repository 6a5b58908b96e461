/** The wire format: envelopes, routes, and single values as JSON or URI text. It does no I/O. */
@NullMarked
package dev.podrpc.internal.wire;

import org.jspecify.annotations.NullMarked;
