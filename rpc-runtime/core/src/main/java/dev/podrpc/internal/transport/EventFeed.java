package dev.podrpc.internal.transport;

import java.util.Set;

/**
 * The exchanges whose events a queue gets.
 *
 * @param resumed runs when a pod's own queue is served again after a gap. It must not block.
 */
public record EventFeed(Set<String> exchanges, Runnable resumed) {}
