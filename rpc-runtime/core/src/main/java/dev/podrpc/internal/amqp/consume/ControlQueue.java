package dev.podrpc.internal.amqp.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.amqp.AmqpConnection;
import dev.podrpc.internal.amqp.BrokerProblem;
import dev.podrpc.internal.amqp.PodExchange;
import dev.podrpc.internal.amqp.WireHeaders;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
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
  }

  private final Collection<String> keys;
  private final Listener listener;

  /** {@code keys} are the queues under whose names the server is reached. */
  public ControlQueue(Collection<String> keys, Listener listener) {
    this.keys = keys;
    this.listener = listener;
  }

  /** Sets up a new connection. If the broker refuses a part, the server works without it. */
  void open(AmqpConnection connection) throws IOException {
    String[] declared = new String[1];
    BrokerProblem refusal =
        connection.attempt(
            spare -> declared[0] = spare.queueDeclare("", false, true, false, Map.of()).getQueue());
    if (refusal == null) {
      refusal = consume(connection, declared[0]);
    }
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

  private @Nullable BrokerProblem consume(AmqpConnection connection, String queue)
      throws IOException {
    Channel channel = connection.openChannel();
    try {
      channel.basicConsume(
          queue,
          true,
          (tag, message) -> receive(message.getProperties()),
          cancelled -> connection.abort(new BrokerProblem("the control queue was deleted", false)));
      return null;
    } catch (IOException e) {
      return BrokerProblem.of(e);
    }
  }

  private void receive(AMQP.BasicProperties message) {
    CallId call = CallId.of(message);
    if (call != null && PodExchange.CANCEL.equals(message.getType())) {
      listener.cancelled(call, WireHeaders.number(message.getHeaders(), WireHeaders.TIME_LEFT));
    }
  }
}
