/**
 * Describes contracts and their methods, and converts a method's arguments and result to and from
 * the wire. The client and the server both use it.
 */
@NullMarked
package dev.podrpc.internal.contract;

import org.jspecify.annotations.NullMarked;
