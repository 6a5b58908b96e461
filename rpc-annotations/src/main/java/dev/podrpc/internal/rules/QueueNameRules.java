package dev.podrpc.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;

/** Which names a broker accepts for a queue. */
public final class QueueNameRules {
  /** The longest name, in bytes of UTF-8. */
  public static final int MAX_BYTES = 255;

  /** In the template for a pod's queue, this stands for the pod's host id. */
  public static final String HOST = "{host}";

  /** In the template for a pod's queue, this stands for the name of the shared queue. */
  public static final String QUEUE = "{queue}";

  private QueueNameRules() {}

  /**
   * Says what is wrong with a name or a part of one, as the end of a sentence such as "is blank".
   *
   * @param maxBytes how many bytes the name may have
   */
  public static Optional<String> flaw(String name, int maxBytes) {
    if (name.isBlank()) {
      return Optional.of("is blank");
    }
    for (int i = 0; i < name.length(); ) {
      int point = name.codePointAt(i);
      // RabbitMQ strips line breaks from names, and UTF-8 cannot encode half a surrogate pair.
      if (Character.isISOControl(point)
          || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
        return Optional.of("holds a control character or broken Unicode");
      }
      i += Character.charCount(point);
    }
    // A char takes at most three bytes, so most names need no encoding.
    if (name.length() * 3L > maxBytes && bytes(name) > maxBytes) {
      return Optional.of(
          "is too long: it has " + bytes(name) + " bytes, and a queue name leaves it " + maxBytes);
    }
    return Optional.empty();
  }

  /** Returns the length of a name as the broker counts it. */
  public static int bytes(String name) {
    return name.getBytes(UTF_8).length;
  }
}
