package dev.podrpc.internal.wire;

import org.jspecify.annotations.Nullable;

/** A reply's envelope. {@code data} is null where it is absent or JSON's null. */
public record Reply(int statusCode, String dataType, @Nullable Slice data) {
  public boolean isError() {
    return statusCode >= 300;
  }
}
