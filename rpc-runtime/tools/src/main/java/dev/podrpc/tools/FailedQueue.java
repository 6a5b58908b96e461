package dev.podrpc.tools;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.transport.amqp.EventExchanges;
import dev.podrpc.internal.wire.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The options that choose some of a subscription's failed events, and the one way to go through
 * them. Each event is copied, and is acknowledged once the broker has confirmed its copy.
 *
 * <p>An event that stays is copied too, to the back of its queue. Handing it back instead would
 * count as a delivery, and a quorum queue drops a message after 20 of those.
 */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FailedQueue {
  /** This many can be doubled if the command is cut off. */
  private static final int BATCH = 50;

  private static final int BATCH_BYTES = 1 << 20;

  @Mixin BrokerOptions broker;

  @Parameters(paramLabel = "QUEUE", description = "The subscription's queue, without .failed.")
  String queue;

  @Option(names = "--type", paramLabel = "TYPE", description = "Only the events of this type.")
  @Nullable String type;

  /** Shows the chosen events, and leaves all of them where they are. */
  void list(Consumer<FailedEvent> shown) {
    visit(false, shown);
  }

  /** Moves the chosen events to the subscription's queue. */
  void replay(Consumer<FailedEvent> shown) {
    visit(true, shown);
  }

  private void visit(boolean replays, Consumer<FailedEvent> shown) {
    QueueNames.check("queue", queue);
    String failed = QueueNames.check("queue", EventExchanges.failedQueue(queue));
    PlainChannel.use(broker, channel -> visit(channel, failed, replays, shown));
  }

  private void visit(Channel channel, String failed, boolean replays, Consumer<FailedEvent> shown)
      throws IOException, InterruptedException, TimeoutException {
    // It stops at the events that are there now, so one that fails again is not replayed again.
    int left = lengthOf(channel, failed);
    if (replays) {
      lengthOf(channel, queue);
    }
    AtomicBoolean returned = new AtomicBoolean();
    channel.addReturnListener(copy -> returned.set(true)); // A return comes before its confirm.
    channel.confirmSelect();
    while (left > 0) {
      long last = 0;
      List<FailedEvent> chosen = new ArrayList<>();
      long bytes = 0;
      for (int taken = 0; taken < BATCH && bytes < BATCH_BYTES && left > 0; taken++, left--) {
        GetResponse message = channel.basicGet(failed, false);
        if (message == null) { // Somebody else has taken the rest.
          left = 0;
          break;
        }
        FailedEvent event = new FailedEvent(message);
        boolean isChosen = type == null || event.hasType(type);
        boolean moves = replays && isChosen;
        channel.basicPublish(
            "", moves ? queue : failed, true, event.copy(moves), message.getBody());
        last = message.getEnvelope().getDeliveryTag();
        if (isChosen) {
          chosen.add(event);
          bytes += message.getBody().length;
        }
      }
      if (!channel.waitForConfirms(broker.timeout().toMillis()) || returned.get()) {
        throw new IllegalStateException(
            "the broker refused an event, as it does if a queue is full or gone. The rest are still in "
                + Text.quote(failed));
      }
      if (last > 0) {
        channel.basicAck(last, true);
      }
      chosen.forEach(shown); // Printing can block for long, so no event is held meanwhile.
    }
    channel.close(); // This waits until the broker has the acknowledgements.
  }

  private static int lengthOf(Channel channel, String queue) throws IOException {
    return PlainChannel.existing(
            "the queue " + Text.quote(queue), () -> channel.queueDeclarePassive(queue))
        .getMessageCount();
  }
}
