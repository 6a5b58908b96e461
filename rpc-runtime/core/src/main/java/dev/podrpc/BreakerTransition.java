package dev.podrpc;

/**
 * One change of a breaker's state.
 *
 * @param target the queue, and any key after a {@code #}
 * @param from the state that it left
 * @param to the state that it entered
 * @param cause why, in words for a person
 */
public record BreakerTransition(String target, BreakerState from, BreakerState to, String cause) {}
