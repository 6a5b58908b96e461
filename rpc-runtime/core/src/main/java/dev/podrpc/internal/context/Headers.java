package dev.podrpc.internal.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.internal.wire.Text;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The rules for users' headers. A value can be a secret, so no message here ever holds one. */
public final class Headers {
  public static final int MAX_BYTES = 16 * 1024;

  /** What a header takes on the wire beside its name and value. It also bounds their number. */
  private static final int OVERHEAD_BYTES = 16;

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,128}");

  private Headers() {}

  /**
   * Returns a name in lower case, or throws {@link IllegalArgumentException} if it cannot be one.
   */
  public static String name(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a header's name has 1 to 128 ASCII letters, digits, '-', '_' and '.', not "
              + Text.quote(name));
    }
    return name.toLowerCase(Locale.ROOT);
  }

  static Map<String, String> with(Map<String, String> headers, String name, String value) {
    if (!UTF_8.newEncoder().canEncode(value)) {
      throw new IllegalArgumentException(
          "the value of the header " + name + " holds an unpaired surrogate");
    }
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return checkSize(more);
  }

  public static int bytes(Map<String, String> headers) {
    return headers.entrySet().stream()
        .mapToInt(
            each ->
                OVERHEAD_BYTES + each.getKey().length() + each.getValue().getBytes(UTF_8).length)
        .sum();
  }

  public static Map<String, String> checkSize(Map<String, String> headers) {
    if (!headers.isEmpty() && bytes(headers) > MAX_BYTES) {
      throw new IllegalArgumentException(
          "a call's headers can take %d bytes in all, and these take %d"
              .formatted(MAX_BYTES, bytes(headers)));
    }
    return headers;
  }
}
