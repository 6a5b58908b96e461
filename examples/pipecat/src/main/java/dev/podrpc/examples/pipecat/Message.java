package dev.podrpc.examples.pipecat;

import java.util.UUID;

/** A message that a session has taken, and the pod that took it. */
public record Message(String id, UUID pipecatcallId, String text, String hostId) {}
