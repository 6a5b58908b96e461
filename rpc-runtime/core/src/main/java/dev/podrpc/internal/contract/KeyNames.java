package dev.podrpc.internal.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.internal.rules.QueueNameRules;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The names that keys have in the broker. A key can be any text, so all but the plainest characters
 * are escaped. Different keys never share a name, and no key can spell the name of another queue.
 */
public final class KeyNames {
  private static final int MAX_CHARS = 512;

  /** A name that would be longer has a hash in place of its key, to leave room for side queues. */
  private static final int MAX_PLAIN_BYTES = 200;

  private KeyNames() {}

  /** Returns a key as text, or throws {@link IllegalArgumentException} if it cannot be a key. */
  public static String check(@Nullable Object key) {
    if (key == null) {
      throw new IllegalArgumentException("the key is null");
    }
    String text = key.toString();
    if (text.length() > MAX_CHARS) {
      throw new IllegalArgumentException(
          "the key has " + text.length() + " characters, and the limit is " + MAX_CHARS);
    }
    return text;
  }

  /** What the owner of a session is found under. */
  public static String session(String queue, String key) {
    return name(queue + ".podrpc-key.", key);
  }

  /** The queue of a pool. */
  public static String pool(String queue, String key) {
    return name(queue + ".podrpc-pool.", key);
  }

  private static String name(String prefix, String key) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < key.length(); i++) {
      char each = key.charAt(i);
      if (each < 128 && (Character.isLetterOrDigit(each) || each == '-' || each == '_')) {
        escaped.append(each);
      } else {
        escaped.append('~').append(HexFormat.of().toHexDigits(each));
      }
    }
    boolean fits = QueueNameRules.bytes(prefix) + escaped.length() <= MAX_PLAIN_BYTES;
    return QueueNames.check(
        "key's name", prefix + (fits ? escaped : "~~" + hash(escaped.toString())));
  }

  private static String hash(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return HexFormat.of().formatHex(digest, 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
