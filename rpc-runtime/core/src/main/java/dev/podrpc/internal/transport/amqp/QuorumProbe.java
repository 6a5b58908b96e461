package dev.podrpc.internal.transport.amqp;

import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.transport.BrokerProblem;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a node makes quorum queues. An operator can switch them off, and the node then
 * closes any connection that tries to make one. So the first is made on a spare connection. The
 * setting changes when the node restarts, so the answer holds for as long as the connection does.
 */
final class QuorumProbe {
  /** The node makes no quorum queues. The message is the broker's. */
  static final class SwitchedOff extends IOException {
    private static final long serialVersionUID = 1;

    SwitchedOff(String message) {
      super(message);
    }
  }

  private final AmqpConnection connection;
  private volatile boolean isKnown;
  private volatile @Nullable BrokerProblem refusal;

  QuorumProbe(AmqpConnection connection) {
    this.connection = connection;
  }

  /** Throws {@link SwitchedOff} if declaring this quorum queue would close the connection. */
  void check(String queue, Map<String, Object> arguments) throws IOException {
    // Declaring a queue that exists is always safe, and so it proves nothing.
    if ((isKnown && refusal == null)
        || connection.attempt(spare -> spare.queueDeclarePassive(queue)) == null) {
      return;
    }
    if (!isKnown) {
      probe(queue, arguments);
    }
    BrokerProblem found = refusal;
    if (found != null) {
      throw new SwitchedOff(found.text());
    }
  }

  private void probe(String queue, Map<String, Object> arguments) {
    try {
      isKnown =
          connection.attemptOnSpareConnection(
                  channel -> QueueType.QUORUM.declare(channel, queue, arguments))
              == null;
    } catch (IOException | TimeoutException | ShutdownSignalException e) {
      // Any other failure says nothing about quorum queues, and is no reason to do without them.
      BrokerProblem problem = BrokerErrors.describe(e);
      if (BrokerErrors.isQueueTypeOff(problem)) {
        refusal = problem;
        isKnown = true;
      }
    }
  }
}
