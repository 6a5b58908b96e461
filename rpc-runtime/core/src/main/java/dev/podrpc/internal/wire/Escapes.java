package dev.podrpc.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Percent-encoding as Go's {@code url.PathEscape} and {@code url.QueryEscape} do it. The JDK's form
 * coders will not do: they escape {@code :} and {@code @} in a path, which Go's servers do not
 * unescape, and they replace broken text where we must refuse it.
 */
public final class Escapes {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private Escapes() {}

  public static void encodePath(String value, StringBuilder out) {
    encode(value, "-_.~$&+=:@", "%20", out);
  }

  public static void encodeQuery(String value, StringBuilder out) {
    encode(value, "-_.~", "+", out);
  }

  /** Returns null for a broken escape. */
  public static @Nullable String decodePath(String text) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    int length = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] != '%') {
        bytes[length++] = bytes[i];
      } else if (i + 2 < bytes.length
          && HexFormat.isHexDigit(bytes[i + 1])
          && HexFormat.isHexDigit(bytes[i + 2])) {
        bytes[length++] =
            (byte)
                (HexFormat.fromHexDigit(bytes[i + 1]) << 4 | HexFormat.fromHexDigit(bytes[i + 2]));
        i += 2;
      } else {
        return null;
      }
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, 0, length)).toString();
    } catch (CharacterCodingException e) {
      return null;
    }
  }

  /** Returns null for a broken escape. */
  public static @Nullable String decodeQuery(String text) {
    return decodePath(text.replace('+', ' '));
  }

  private static void encode(String value, String kept, String space, StringBuilder out) {
    for (int i = 0; i < value.length(); ) {
      int point = value.codePointAt(i);
      i += Character.charCount(point);
      if (point < 128 && (Character.isLetterOrDigit(point) || kept.indexOf(point) >= 0)) {
        out.append((char) point);
      } else if (point == ' ') {
        out.append(space);
      } else if (Character.getType(point) == Character.SURROGATE) {
        throw new IllegalArgumentException("it holds an unpaired surrogate");
      } else {
        for (byte part : Character.toString(point).getBytes(UTF_8)) {
          out.append('%').append(HEX.toHexDigits(part));
        }
      }
    }
  }
}
