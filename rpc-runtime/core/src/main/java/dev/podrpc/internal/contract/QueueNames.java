package dev.podrpc.internal.contract;

import static dev.podrpc.internal.rules.QueueNameRules.HOST;
import static dev.podrpc.internal.rules.QueueNameRules.MAX_BYTES;
import static dev.podrpc.internal.rules.QueueNameRules.QUEUE;

import dev.podrpc.internal.rules.QueueNameRules;
import dev.podrpc.internal.wire.Text;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The names of a contract's queues: the shared one, and one for each pod. */
public final class QueueNames {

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
    beforeHost = podTemplate.substring(0, host).replace(QUEUE, queue);
    afterHost = podTemplate.substring(host + HOST.length()).replace(QUEUE, queue);
    roomForHost = MAX_BYTES - QueueNameRules.bytes(beforeHost + afterHost);
  }

  private QueueNames(String prefix, QueueNames plain) {
    shared = check("queue", prefix + plain.shared);
    beforeHost = prefix + plain.beforeHost;
    afterHost = plain.afterHost;
    roomForHost = plain.roomForHost - QueueNameRules.bytes(prefix);
  }

  /**
   * Throws {@link IllegalArgumentException} if the prefix makes a name that a broker would refuse.
   */
  public QueueNames withPrefix(String prefix) {
    return prefix.isEmpty() ? this : new QueueNames(prefix, this);
  }

  public String shared() {
    return shared;
  }

  /** The queue of one pod. Throws {@link IllegalArgumentException} if the id cannot name one. */
  public String pod(@Nullable String hostId) {
    return beforeHost + check("host id", hostId, roomForHost) + afterHost;
  }

  /**
   * Returns {@code name}, or throws {@link IllegalArgumentException} if a broker would refuse it.
   */
  public static String check(String what, @Nullable String name) {
    return check(what, name, MAX_BYTES);
  }

  private static String check(String what, @Nullable String name, int maxBytes) {
    if (name == null) {
      throw new IllegalArgumentException("the " + what + " is null");
    }
    Optional<String> flaw = QueueNameRules.flaw(name, maxBytes);
    if (flaw.isPresent()) {
      String shown = name.isBlank() ? "" : " " + Text.quote(name);
      throw new IllegalArgumentException("the " + what + shown + " " + flaw.get());
    }
    return name;
  }
}
