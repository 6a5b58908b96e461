package dev.podrpc.examples.pipecat;

import java.util.UUID;

/** What a caller asks for. */
public record StartCall(UUID id, String llmType) {}
