package dev.podrpc.internal.transport.amqp.consume;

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
  private volatile @Nullable String name;

  /**
   * {@code keys} are the queues under whose names the server is reached, and {@code report} is its
   * answer to a search for pods.
   */
  ControlQueue(Collection<String> keys, OpenExchanges exchanges, Supplier<byte[]> report) {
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
  void open(AmqpConnection connection, Consumer<ReplyWriter.Item> toWriterThread)
      throws IOException {
    String[] declared = new String[1];
    BrokerProblem refusal =
        connection.attempt(
            spare -> declared[0] = spare.queueDeclare("", false, true, false, Map.of()).getQueue());
    if (refusal == null) {
      refusal = consume(connection, declared[0], toWriterThread);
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
    if (refusal != null) {
      PodExchange.warn(connection, refusal);
    }
  }

  private @Nullable BrokerProblem consume(
      AmqpConnection connection, String queue, Consumer<ReplyWriter.Item> toWriterThread)
      throws IOException {
    Channel channel = connection.openChannel();
    ReplyWriter replies =
        new ReplyWriter(
            connection, channel, new AckBatcher(channel, 1), cause -> new byte[0], toWriterThread);
    try {
      channel.basicConsume(
          queue,
          true,
          (tag, message) ->
              exchanges.dispatch(
                  message.getProperties(),
                  () ->
                      replies.sendWhenWriting(
                          message.getProperties(), () -> List.of(report.get()))),
          cancelled -> connection.abort(new BrokerProblem("the control queue was deleted", false)));
      return null;
    } catch (IOException e) {
      return BrokerErrors.describe(e);
    }
  }
}
