package dev.podrpc.internal.wire;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.exc.StreamReadException;

/**
 * Moves over CBOR without decoding it, and refuses what is broken or has no meaning in JSON.
 * Jackson's parser skips text unchecked, keeps any number of tags, and ignores most of them.
 */
final class CborScanner {
  private static final int MAX_TAGS = 8;

  private static final int BYTES = 2;
  private static final int TEXT = 3;
  private static final int ARRAY = 4;
  private static final int MAP = 5;
  private static final int TAG = 6;
  private static final int SIMPLE = 7;
  private static final int INDEFINITE = 31;
  private static final int BREAK = 0xFF;

  /** An array or a map that a break ends counts down from here, and so never reaches zero. */
  private static final long UNCOUNTED = Long.MAX_VALUE;

  private final byte[] bytes;
  private int position;

  // The head that was read last.
  private int type;
  private int info;
  private long argument;

  CborScanner(byte[] bytes, int position) {
    this.bytes = bytes;
    this.position = position;
  }

  /** Where the last value ended, or how far the bytes were sound if it was refused. */
  int position() {
    return position;
  }

  /** Moves over one value, which may have so many levels of arrays and maps. */
  CborScanner skipValue(int maxDepth) {
    long[] outer = new long[8];
    int depth = 0;
    long left = 1;
    while (left > 0 || depth > 0) {
      if (left == 0 || (left > UNCOUNTED / 2 && skipBreak())) {
        left = outer[--depth];
        continue;
      }
      left--;
      readTagsAndHead();
      switch (type) {
        case BYTES, TEXT -> skipString();
        case ARRAY, MAP -> {
          if (depth == maxDepth) {
            throw refusal("its nesting depth exceeds the maximum allowed (" + maxDepth + ")");
          }
          outer = depth < outer.length ? outer : Arrays.copyOf(outer, depth * 2);
          outer[depth++] = left;
          left = info == INDEFINITE ? UNCOUNTED : length() * (type == MAP ? 2L : 1L);
        }
        case SIMPLE -> {
          if (info < 20 || info == 24) {
            throw refusal("the simple value " + argument + " is not supported");
          }
        }
        default -> {}
      }
    }
    return this;
  }

  /** Copies the byte string that starts here. Returns null if it is in chunks. */
  byte @Nullable [] readBytes() {
    readTagsAndHead();
    return info == INDEFINITE ? null : Arrays.copyOfRange(bytes, position, position + length());
  }

  boolean isAtHalfFloat() {
    readTagsAndHead();
    return type == SIMPLE && info == 25;
  }

  private void readTagsAndHead() {
    readHead();
    for (int tags = 1; type == TAG; tags++) {
      if (tags > MAX_TAGS) {
        throw refusal("a value has more than " + MAX_TAGS + " tags");
      }
      if (changesMeaning(argument)) {
        throw refusal("the tag " + Long.toUnsignedString(argument) + " is not supported");
      }
      readHead();
    }
  }

  /**
   * Without its tag, a bigfloat, a reference or a typed array would be read as another value.
   * References would also let a small message stand for a huge one.
   */
  private static boolean changesMeaning(long tag) {
    return tag == 5 || tag == 25 || tag == 29 || tag == 256 || (tag > 64 && tag <= 87);
  }

  private void readHead() {
    int first = next();
    type = first >> 5;
    info = first & 31;
    argument = info;
    if (info >= 24 && info <= 27) {
      argument = 0;
      for (int size = 1 << (info - 24); size > 0; size--) {
        argument = argument << 8 | next();
      }
    } else if (info > 27 && (info != INDEFINITE || type < BYTES || type > MAP)) {
      throw refusal("no value starts with 0x" + Integer.toHexString(first));
    }
  }

  private void skipString() {
    if (info != INDEFINITE) {
      skipContent();
      return;
    }
    int whole = type;
    while (!skipBreak()) {
      readHead();
      if (type != whole || info == INDEFINITE) {
        throw refusal("a string has a chunk of another type");
      }
      skipContent();
    }
  }

  private void skipContent() {
    int end = position + length();
    if (type == TEXT) {
      checkUtf8(end);
    }
    position = end;
  }

  /** Checks the form of each character. A lone surrogate passes, as its escape does in JSON. */
  private void checkUtf8(int end) {
    int due = 0;
    for (int i = position; i < end; i++) {
      if (bytes[i] >= 0 && due == 0) {
        continue;
      }
      int ones = Integer.numberOfLeadingZeros(~bytes[i] << 24);
      if (due > 0 ? ones != 1 : (ones < 2 || ones > 4)) {
        throw refusal("a text is not UTF-8");
      }
      due = due > 0 ? due - 1 : ones - 1;
    }
    if (due > 0) {
      throw refusal("a text is not UTF-8");
    }
  }

  private int length() {
    if (argument < 0 || argument > bytes.length - position) {
      throw refusal(
          "a length of " + Long.toUnsignedString(argument) + " goes past the end of the message");
    }
    return (int) argument;
  }

  private boolean skipBreak() {
    boolean isBreak = position < bytes.length && Byte.toUnsignedInt(bytes[position]) == BREAK;
    position += isBreak ? 1 : 0;
    return isBreak;
  }

  private int next() {
    if (position == bytes.length) {
      throw refusal("it ends within a value");
    }
    return Byte.toUnsignedInt(bytes[position++]);
  }

  private StreamReadException refusal(String why) {
    return new StreamReadException(null, why + ", at byte " + position);
  }
}
