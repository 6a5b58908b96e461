package dev.podrpc.internal.transport.amqp.consume;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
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
  private final BiFunction<Encoding, String, byte[]> replyRefused;
  private volatile @Nullable String name;
  private @Nullable Channel announcements;
  private volatile boolean isBound;
  private volatile @Nullable ReplyWriter replies;

  /** The key under which this server alone is reached, whichever connection it has. */
  private final String key = "podrpc.server." + UUID.randomUUID();

  /**
   * {@code keys} are the queues under whose names the server is reached, and {@code report} is its
   * answer to a search for pods. {@code sideQueues} is given the names that other pods announce.
   */
  ControlQueue(
      Collection<String> keys,
      OpenExchanges exchanges,
      Supplier<byte[]> report,
      Consumer<String> sideQueues,
      BiFunction<Encoding, String, byte[]> replyRefused) {
    this.replyRefused = replyRefused;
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

  String key() {
    return key;
  }

  /** As {@link #key}, or null if the broker does not let the server be reached that way. */
  @Nullable String lastingAddress() {
    return isBound ? key : null;
  }

  /** Writes on the latest connection. It must have had a control queue. */
  ReplyWriter replies() {
    return requireNonNull(replies);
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
                spare.queueBind(declared[0], PodExchange.NAME, key);
                for (String queue : keys) {
                  spare.queueBind(declared[0], PodExchange.NAME, queue);
                }
              });
    }
    announcements = null;
    isBound = refusal == null;
    exchanges.all().forEach(CallerPeer::podReconnected);
    if (refusal != null) {
      PodExchange.warn(connection, refusal);
    }
  }

  /**
   * Publishes to the {@link PodExchange}, if that is allowed. It runs on the reconnect loop's
   * thread.
   */
  void announce(AmqpConnection connection, String to, AMQP.BasicProperties.Builder message)
      throws IOException {
    if (isBound && announcements == null) {
      announcements = connection.openChannel();
    }
    try {
      if (announcements != null) {
        announcements.basicPublish(PodExchange.NAME, to, message.build(), new byte[0]);
      }
    } catch (AlreadyClosedException e) {
      PodExchange.warn(connection, BrokerErrors.describe(e));
    }
  }

  private void unpack(AMQP.BasicProperties message, byte[] body, ReplyWriter writer) {
    List<Pack.Member> members = Pack.TYPE.equals(message.getType()) ? Pack.read(body) : null;
    if (members == null) {
      receive(message, body, writer);
      return;
    }
    for (Pack.Member member : members) {
      AMQP.BasicProperties own =
          message
              .builder()
              .type(String.valueOf(member.headers().get(Pack.MEMBER_TYPE)))
              .correlationId(member.id())
              .headers(member.headers())
              .build();
      receive(own, member.message(), writer);
    }
  }

  private void receive(AMQP.BasicProperties message, byte[] body, ReplyWriter writer) {
    if (PodExchange.SIDE_QUEUE.equals(message.getType())) {
      sideQueues.accept(String.valueOf(message.getMessageId()));
    } else {
      exchanges.dispatch(
          message,
          body,
          () ->
              writer.sendWhenWriting(
                  () -> ReplyAddress.of(message, 0),
                  () -> List.of(report.get()),
                  ReplyWriter.Substitute.THE_ERROR));
    }
  }

  private @Nullable BrokerProblem consume(ServerLink link, String queue) throws IOException {
    Channel channel = link.connection.openChannel();
    ReplyWriter writer = new ReplyWriter(link, channel, new AckBatcher(channel, 1), replyRefused);
    replies = writer;
    try {
      channel.basicConsume(
          queue,
          true,
          (tag, message) -> unpack(message.getProperties(), message.getBody(), writer),
          cancelled ->
              link.connection.abort(new BrokerProblem("the control queue was deleted", false)));
      return null;
    } catch (IOException e) {
      return BrokerErrors.describe(e);
    }
  }
}
