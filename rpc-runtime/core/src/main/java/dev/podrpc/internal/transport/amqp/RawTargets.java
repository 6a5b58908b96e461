package dev.podrpc.internal.transport.amqp;

import dev.podrpc.internal.transport.BrokerProblem;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells a shared queue from a pod's own, for a delayed request whose caller knows only the queue's
 * name. A shared queue gets a last delay queue of its own, which would outlive a pod's queue for
 * ever. One thread at a time may use this.
 */
final class RawTargets {
  private static final int MAX_REMEMBERED = 1000;
  private static final String SUBJECT = "raw delayed requests";

  /**
   * AMQP has no command that describes a queue, but a refusal names the first setting that differs.
   * No queue can have this one, so the declaration never makes a queue.
   */
  private static final Map<String, Object> IMPOSSIBLE = Map.of("x-message-ttl", -1);

  private final AmqpConnection connection;

  /** Asking leaves an error in the broker's log, so each queue is asked about once. */
  private final Map<String, Boolean> sharedByName = new HashMap<>();

  private @Nullable String warnedOf;

  RawTargets(AmqpConnection connection) {
    this.connection = connection;
  }

  /** Whether a queue exists, and will outlast its consumers. */
  boolean isShared(String queue) throws IOException {
    BrokerProblem hidden = connection.attempt(spare -> spare.queueDeclarePassive(queue));
    if (hidden != null) {
      if (BrokerErrors.lacksPermission(hidden)) {
        warn(queue, "they are lost if it cannot be reached when they fall due", hidden);
      }
      // Otherwise it is missing, or exclusive, or a durable queue whose node is down.
      return BrokerErrors.isQueueDown(hidden);
    }
    Boolean known = sharedByName.get(queue);
    if (known != null) {
      return known;
    }
    BrokerProblem difference =
        connection.attempt(spare -> spare.queueDeclare(queue, true, false, false, IMPOSSIBLE));
    if (difference != null && BrokerErrors.lacksPermission(difference)) {
      warn(queue, "a delay queue is left behind if it is a pod's own queue", difference);
      return true;
    }
    if (queue.equals(warnedOf)) {
      connection.warnings().clear(SUBJECT);
    }
    if (sharedByName.size() >= MAX_REMEMBERED) {
      sharedByName.clear();
    }
    boolean shared = difference == null || !BrokerErrors.showsTemporaryQueue(difference);
    sharedByName.put(queue, shared);
    return shared;
  }

  private void warn(String queue, String effect, BrokerProblem refusal) {
    warnedOf = queue;
    connection
        .warnings()
        .set(
            SUBJECT,
            "the caller needs the configure permission on queue \"%s\", and without that %s: %s"
                .formatted(queue, effect, refusal.text()));
  }
}
