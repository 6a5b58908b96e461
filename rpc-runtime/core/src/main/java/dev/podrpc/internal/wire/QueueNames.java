package dev.podrpc.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** The queues of a contract: the shared one, and how a pod's is named. */
public final class QueueNames {
  private static final int MAX_BYTES = 255;
  private static final String HOST = "{host}";

  private final String shared;
  private final String beforeHost;
  private final String afterHost;
  private final int roomForHost;

  public QueueNames(String queue, String podTemplate) {
    int host = podTemplate.indexOf(HOST);
    if (host < 0) {
      throw new IllegalArgumentException("podQueue " + Text.quote(podTemplate) + " has no " + HOST);
    }
    shared = queue;
    beforeHost = podTemplate.substring(0, host).replace("{queue}", queue);
    afterHost = podTemplate.substring(host + HOST.length()).replace("{queue}", queue);
    roomForHost = MAX_BYTES - (beforeHost + afterHost).getBytes(UTF_8).length;
  }

  public String shared() {
    return shared;
  }

  /** The queue of one pod. Throws {@link IllegalArgumentException} if the id cannot name one. */
  public String pod(@Nullable String hostId) {
    return beforeHost + check("host id", hostId, roomForHost) + afterHost;
  }

  /** Returns {@code name}, or throws {@link IllegalArgumentException} if a broker would not. */
  public static String check(String what, @Nullable String name) {
    return check(what, name, MAX_BYTES);
  }

  private static String check(String what, @Nullable String name, int maxBytes) {
    if (name == null || name.isBlank()) {
      throw new IllegalArgumentException(
          "the " + what + " is " + (name == null ? "null" : "blank"));
    }
    for (int i = 0; i < name.length(); ) {
      int point = name.codePointAt(i);
      // RabbitMQ strips line breaks from names, and UTF-8 has no lone surrogates.
      if (Character.isISOControl(point)
          || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
        throw new IllegalArgumentException(
            "the "
                + what
                + " "
                + Text.quote(name)
                + " holds a control character or broken Unicode");
      }
      i += Character.charCount(point);
    }
    if (name.length() * 3L > maxBytes && name.getBytes(UTF_8).length > maxBytes) {
      throw new IllegalArgumentException(
          "the "
              + what
              + " "
              + Text.quote(name)
              + " is too long: a queue name of "
              + MAX_BYTES
              + " bytes leaves it "
              + maxBytes);
    }
    return name;
  }
}
