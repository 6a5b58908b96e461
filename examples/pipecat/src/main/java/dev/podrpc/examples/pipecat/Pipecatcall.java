package dev.podrpc.examples.pipecat;

import java.time.Instant;
import java.util.UUID;

/** A session, and the pod that holds it. */
public record Pipecatcall(UUID id, String hostId, String llmType, Instant tmCreate) {}
