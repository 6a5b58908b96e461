package dev.podrpc.internal.wire;

import org.jspecify.annotations.Nullable;

/** A request's envelope. {@code data} is null where it is absent or JSON's null. */
public record Request(
    String verb, String uri, String publisher, String requestId, @Nullable Slice data) {}
