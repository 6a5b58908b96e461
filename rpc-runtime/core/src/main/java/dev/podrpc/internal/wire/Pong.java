package dev.podrpc.internal.wire;

/** The data of a ping's reply. The time stays text, since nothing reads it. */
public record Pong(String hostId, String timestamp) {}
