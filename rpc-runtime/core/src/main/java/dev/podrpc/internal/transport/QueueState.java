package dev.podrpc.internal.transport;

/**
 * What the broker said about a queue. {@code waiting} counts the requests that no pod has taken.
 */
public record QueueState(int consumers, int waiting) {}
