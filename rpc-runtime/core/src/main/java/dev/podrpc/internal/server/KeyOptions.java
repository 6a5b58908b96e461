package dev.podrpc.internal.server;

import java.time.Duration;

/** The options of routing by key. The limits are for each shared queue. */
public record KeyOptions(Duration lease, int maxKeys, int maxPools) {}
