package dev.podrpc.internal.transport.amqp.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
import dev.podrpc.internal.transport.amqp.PodExchange;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The queue on which one server hears about calls that are under way. Its messages never wait
 * behind requests.
 */
final class ControlQueue {
  private final Collection<String> keys;
  private final OpenExchanges exchanges;
  private final Supplier<byte[]> report;
  private final Consumer<String> sideQueues;
  private volatile @Nullable String name;
  private @Nullable Channel announcements;
  private boolean mayAnnounce;

  /**
   * {@code keys} are the queues under whose names the server is reached, and {@code report} is its
   * answer to a search for pods. {@code sideQueues} is given the names that other pods announce.
   */
  ControlQueue(
      Collection<String> keys,
      OpenExchanges exchanges,
      Supplier<byte[]> report,
      Consumer<String> sideQueues) {
    this.sideQueues = sideQueues;
    this.report = report;
    this.keys = keys;
    this.exchanges = exchanges;
  }

  OpenExchanges exchanges() {
    return exchanges;
  }

  /** The queue's name on the current connection, or null if the broker has refused it. */
  @Nullable String name() {
    return name;
  }

  /** Sets up a new connection. If the broker refuses a part, the server works without it. */
  void open(ServerLink link) throws IOException {
    AmqpConnection connection = link.connection;
    String[] declared = new String[1];
    BrokerProblem refusal =
        connection.attempt(
            spare -> declared[0] = spare.queueDeclare("", false, true, false, Map.of()).getQueue());
    if (refusal == null) {
      refusal = consume(link, declared[0]);
    }
    name = refusal == null ? declared[0] : null;
    if (refusal == null) {
      refusal =
          connection.attempt(
              spare -> {
                PodExchange.declare(spare);
                for (String key : keys) {
                  spare.queueBind(declared[0], PodExchange.NAME, key);
                }
              });
    }
    announcements = null;
    mayAnnounce = refusal == null;
    if (refusal != null) {
      PodExchange.warn(connection, refusal);
    }
  }

  /** Tells all the pods of a queue about a side queue. It runs on the reconnect loop's thread. */
  void announce(AmqpConnection connection, String queue, String sideQueue) throws IOException {
    if (mayAnnounce && announcements == null) {
      announcements = connection.openChannel();
    }
    try {
      if (announcements != null) {
        AMQP.BasicProperties message =
            new AMQP.BasicProperties.Builder()
                .type(PodExchange.SIDE_QUEUE)
                .messageId(sideQueue)
                .build();
        announcements.basicPublish(PodExchange.NAME, queue, message, new byte[0]);
      }
    } catch (AlreadyClosedException e) {
      PodExchange.warn(connection, BrokerErrors.describe(e));
    }
  }

  private void receive(AMQP.BasicProperties message, ReplyWriter replies) {
    if (PodExchange.SIDE_QUEUE.equals(message.getType())) {
      sideQueues.accept(String.valueOf(message.getMessageId()));
    } else {
      exchanges.dispatch(
          message, () -> replies.sendWhenWriting(message, () -> List.of(report.get())));
    }
  }

  private @Nullable BrokerProblem consume(ServerLink link, String queue) throws IOException {
    Channel channel = link.connection.openChannel();
    ReplyWriter replies =
        new ReplyWriter(link, channel, new AckBatcher(channel, 1), cause -> new byte[0]);
    try {
      channel.basicConsume(
          queue,
          true,
          (tag, message) -> receive(message.getProperties(), replies),
          cancelled ->
              link.connection.abort(new BrokerProblem("the control queue was deleted", false)));
      return null;
    } catch (IOException e) {
      return BrokerErrors.describe(e);
    }
  }
}
