/** The circuit breaker's state machine. It uses the JDK alone, does no I/O and needs no timer. */
@NullMarked
package dev.podrpc.internal.breaker;

import org.jspecify.annotations.NullMarked;
