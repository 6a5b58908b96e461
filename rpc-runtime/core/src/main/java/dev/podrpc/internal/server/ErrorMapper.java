package dev.podrpc.internal.server;

import dev.podrpc.internal.wire.ErrorBody;
import org.jspecify.annotations.Nullable;

/** Decides which exceptions from a handler are sent to the caller as error replies of their own. */
public interface ErrorMapper {
  /**
   * An error reply that a handler chose. {@code isFromACall} says that one of its own calls failed.
   */
  record Mapped(int statusCode, ErrorBody error, boolean isFromACall) {}

  /** Returns null for an exception that is to be logged, and sent as a plain 500. */
  @Nullable Mapped map(Throwable failure);
}
