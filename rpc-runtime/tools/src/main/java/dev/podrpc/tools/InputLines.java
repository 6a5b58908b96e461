package dev.podrpc.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads standard input as one JSON value to a line, and no further ahead than it is asked to. */
final class InputLines {
  /** The command's runtime sends no larger message. */
  private static final int MAX_LINE_BYTES = 16 << 20;

  private final InputStream in;
  private long number;
  private boolean hasEnded;

  private InputLines(InputStream in) {
    this.in = in;
  }

  /** The stream throws {@link IllegalArgumentException} when it comes to a bad line. */
  static Stream<String> of(InputStream in) {
    return Stream.generate(new InputLines(in)::nextValue).takeWhile(Objects::nonNull);
  }

  private @Nullable String nextValue() {
    while (!hasEnded) {
      String name = "line " + ++number + " of standard input";
      byte[] line = nextLine(name);
      if (!new String(line, UTF_8).replace("\uFEFF", "").isBlank()) {
        return JsonText.compact(line, name);
      }
    }
    return null;
  }

  private byte[] nextLine(String name) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      int next = in.read();
      for (; next >= 0 && next != '\n'; next = in.read()) {
        if (line.size() == MAX_LINE_BYTES) {
          throw new IllegalArgumentException(name + " is over " + MAX_LINE_BYTES + " bytes");
        }
        line.write(next);
      }
      hasEnded = next < 0;
    } catch (IOException e) {
      throw new IllegalArgumentException(name + " cannot be read (" + e + ")", e);
    }
    return line.toByteArray();
  }
}
