package dev.podrpc.internal.amqp.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.amqp.AmqpConnection;
import dev.podrpc.internal.amqp.BrokerProblem;
import dev.podrpc.internal.amqp.PodExchange;
import dev.podrpc.internal.amqp.WireHeaders;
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
public final class ControlQueue {
  /** What acts on the messages. It is called on the thread that reads the socket. */
  public interface Listener {
    /** {@code millisLeft} is how much longer the request could still arrive. */
    void cancelled(CallId call, long millisLeft);

    /** The reader of a stream has given its limits. A limit that it has left out is -1. */
    void credited(CallId call, long items, long bytes);
  }

  private final Collection<String> keys;
  private final Listener listener;
  private final Supplier<byte[]> report;
  private volatile @Nullable String name;

  /**
   * {@code keys} are the queues under whose names the server is reached, and {@code report} is its
   * answer to a search for pods.
   */
  public ControlQueue(Collection<String> keys, Listener listener, Supplier<byte[]> report) {
    this.report = report;
    this.keys = keys;
    this.listener = listener;
  }

  /** The queue's name on the current connection, or null if the broker has refused it. */
  public @Nullable String name() {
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
              dispatch(
                  message.getProperties(),
                  listener,
                  () ->
                      replies.sendWhenWriting(
                          message.getProperties(), () -> List.of(report.get()))),
          cancelled -> connection.abort(new BrokerProblem("the control queue was deleted", false)));
      return null;
    } catch (IOException e) {
      return BrokerProblem.of(e);
    }
  }

  /** Reads one control message. {@code report} answers a search for pods. */
  public static void dispatch(AMQP.BasicProperties message, Listener listener, Runnable report) {
    CallId call = CallId.of(message);
    if (call == null) {
      return;
    }
    Map<String, Object> headers = message.getHeaders();
    switch (String.valueOf(message.getType())) {
      case PodExchange.CANCEL ->
          listener.cancelled(call, WireHeaders.number(headers, WireHeaders.TIME_LEFT));
      case PodExchange.CREDIT ->
          listener.credited(
              call,
              WireHeaders.number(headers, WireHeaders.STREAM_ITEMS),
              WireHeaders.number(headers, WireHeaders.STREAM_BYTES));
      case PodExchange.FIND -> report.run();
      default -> {} // It is from a later version.
    }
  }
}
