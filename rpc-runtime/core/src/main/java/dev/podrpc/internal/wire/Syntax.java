package dev.podrpc.internal.wire;

import dev.podrpc.annotation.Encoding;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/** Parses and writes the values of one encoding, within the limits of one runtime. */
interface Syntax {
  Encoding encoding();

  /** Refuses a message that is unsafe to parse. */
  default void check(byte[] message) {}

  JsonParser parser(byte[] bytes, int offset, int length);

  JsonGenerator generator(MessageBuffer out);

  /**
   * Moves a parser of {@code whole} over its next value, and returns that value unparsed. Returns
   * null if the parser finds the end of an array instead.
   */
  @Nullable Slice nextValue(JsonParser parser, Slice whole);

  String toJson(Slice value);
}
