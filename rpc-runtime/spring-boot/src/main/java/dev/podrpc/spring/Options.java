package dev.podrpc.spring;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/** For properties that may be unset. Boot's {@code PropertyMapper} differs between 3.5 and 4. */
final class Options {
  private Options() {}

  static <T> void ifSet(@Nullable T value, Consumer<T> option) {
    if (value != null) {
      option.accept(value);
    }
  }

  static <T> T required(@Nullable T value, String property) {
    if (value == null) {
      throw new IllegalArgumentException(property + " must be set");
    }
    return value;
  }

  /** For an option that takes its bytes as an {@code int}. */
  static int intBytes(DataSize size, String property) {
    if (size.isNegative() || size.toBytes() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(property + " must be from 0 to below 2GB, not " + size);
    }
    return (int) size.toBytes();
  }
}
