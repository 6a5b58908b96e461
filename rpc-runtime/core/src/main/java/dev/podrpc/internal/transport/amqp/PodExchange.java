package dev.podrpc.internal.transport.amqp;

import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.BrokerProblem;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The exchange through which a caller reaches all the pods of a queue. Each server binds a control
 * queue to it, with the names of its queues as keys. A control message's AMQP type says what it
 * means.
 */
public final class PodExchange {
  public static final String NAME = "podrpc.pods.v1";

  /** The caller no longer waits for the request that has this reply address and correlation id. */
  public static final String CANCEL = "podrpc.cancel";

  /**
   * The reader of a stream is alive, and has room for more. It goes straight to the pod's control
   * queue.
   */
  public static final String CREDIT = "podrpc.credit";

  /** A part of the caller's stream. It alone has a body. It goes straight to the control queue. */
  public static final String ITEMS = "podrpc.items";

  /** Each pod is to send a report of itself. */
  public static final String FIND = "podrpc.find";

  /** The owner of the session key that is the message's key is to send its host id. */
  public static final String OWNER = "podrpc.owner";

  /** A pod is testing whether a session key has another owner. It gets no answer. */
  public static final String PROBE = "podrpc.probe";

  /**
   * A pod has begun to use the side queue that the message's id names, and the others should too.
   */
  public static final String SIDE_QUEUE = "podrpc.side-queue";

  /**
   * The pod whose queue the message's id names can be called again. It is also the message's key.
   */
  public static final String BACK = "podrpc.back";

  private PodExchange() {}

  public static void declare(Channel channel) throws IOException {
    channel.exchangeDeclare(NAME, BuiltinExchangeType.DIRECT, true);
  }

  /** Declares the exchange. Returns why this connection cannot publish to it, or null. */
  public static @Nullable BrokerProblem prepare(AmqpConnection connection) throws IOException {
    BrokerProblem refusal =
        connection.attempt(
            spare -> {
              declare(spare);
              // It reaches nobody, and tests the permission to write.
              spare.basicPublish(NAME, "", null, new byte[0]);
              spare.basicQos(0);
            });
    if (refusal != null) {
      warn(connection, refusal);
    }
    return refusal;
  }

  public static void warn(AmqpConnection connection, BrokerProblem refusal) {
    connection
        .warnings()
        .set(
            "the exchange " + NAME,
            "it cannot be used, so cancellations do not reach pods, pods cannot be listed, and a pod that reconnects may lose its streams and be called again only after a cooldown: "
                + refusal.text());
  }
}
