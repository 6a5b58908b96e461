package dev.podrpc.spring;

import org.jspecify.annotations.Nullable;

/** For properties that may be unset. Boot's {@code PropertyMapper} differs between 3.5 and 4. */
final class Options {
  private Options() {}

  static <T> T required(@Nullable T value, String property) {
    if (value == null) {
      throw new IllegalArgumentException(property + " must be set");
    }
    return value;
  }
}
