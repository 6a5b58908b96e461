package dev.podrpc.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A bare AMQP connection that calls and serves in the wire's own terms, as a Go service does. */
public final class Peer implements AutoCloseable {
  private static final JsonMapper JSON = JsonMapper.shared();

  private final Connection connection;
  private final Channel channel;
  private final Consumer<String> declared;

  Peer(String uri, Consumer<String> declared) {
    this.declared = declared;
    connection =
        unchecked(
            () -> {
              ConnectionFactory factory = new ConnectionFactory();
              factory.setUri(uri);
              factory.setAutomaticRecoveryEnabled(false);
              return factory.newConnection();
            });
    channel = unchecked(connection::createChannel);
  }

  public Channel channel() {
    return channel;
  }

  /** Declares a shared queue that nobody consumes. */
  public void declare(String queue) {
    declare(queue, Map.of());
  }

  public void declare(String queue, Map<String, Object> arguments) {
    declared.accept(queue);
    unchecked(() -> channel.queueDeclare(queue, true, false, false, arguments));
  }

  public AMQP.Queue.DeclareOk inspect(String queue) {
    return unchecked(() -> channel.queueDeclarePassive(queue));
  }

  /** Declares a queue and takes its requests, which the test then answers or does not. */
  public Requests listen(String queue) {
    declare(queue);
    return consume(queue);
  }

  /**
   * As {@link #listen}, but it is sent no more than so many that it has not {@link #replyAndAck}ed.
   */
  public Requests listenWithAcks(String queue, int prefetch) throws IOException {
    declare(queue);
    Requests requests = new Requests();
    channel.basicQos(prefetch);
    channel.basicConsume(queue, false, (tag, request) -> requests.arrived.add(request), tag -> {});
    return requests;
  }

  public void replyAndAck(Delivery request, String reply) throws IOException {
    reply(request, reply);
    channel.basicAck(request.getEnvelope().getDeliveryTag(), false);
  }

  /** Takes the control messages for the pods of a queue, as each of them does. */
  public Requests listenToPods(String queue) {
    String control = unchecked(() -> channel.queueDeclare().getQueue());
    unchecked(() -> channel.queueBind(control, "podrpc.pods.v1", queue));
    return consume(control);
  }

  /** Declares a queue, and answers each request with the same text. */
  public void answerAll(String queue, String reply) {
    declare(queue);
    unchecked(
        () ->
            channel.basicConsume(queue, true, (tag, request) -> reply(request, reply), tag -> {}));
  }

  public void reply(Delivery request, String reply) {
    AMQP.BasicProperties asked = request.getProperties();
    publish(
        asked.getReplyTo(),
        new AMQP.BasicProperties.Builder().correlationId(asked.getCorrelationId()).build(),
        reply.getBytes(UTF_8));
  }

  /** Calls as Go does: a new reply queue, no correlation id, and the content type text/plain. */
  public JsonNode call(String queue, String request) {
    return json(send(queue, request.getBytes(UTF_8), Map.of()).next());
  }

  /** Sends a request, and returns where its reply will come. */
  public Requests send(String queue, byte[] request, Map<String, Object> headers) {
    String replies = unchecked(() -> channel.queueDeclare().getQueue());
    publish(
        queue,
        new AMQP.BasicProperties.Builder()
            .replyTo(replies)
            .contentType("text/plain")
            .headers(headers)
            .build(),
        request);
    return consume(replies);
  }

  public synchronized void publish(String queue, AMQP.BasicProperties properties, byte[] body) {
    try {
      channel.basicPublish("", queue, properties, body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns false where the queue is another connection's own. */
  public boolean tryDelete(String queue) {
    try (Channel once = connection.createChannel()) {
      once.queueDelete(queue);
      return true;
    } catch (IOException | TimeoutException | ShutdownSignalException e) {
      return false;
    }
  }

  public static JsonNode json(Delivery message) {
    return JSON.readTree(message.getBody());
  }

  @Override
  public void close() {
    connection.abort(1000);
  }

  private Requests consume(String queue) {
    Requests requests = new Requests();
    unchecked(
        () ->
            channel.basicConsume(
                queue, true, (tag, request) -> requests.arrived.add(request), tag -> {}));
    return requests;
  }

  private static <T> T unchecked(Callable<T> action) {
    try {
      return action.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** The messages of one queue, in their order. */
  public static final class Requests {
    private final BlockingQueue<Delivery> arrived = new LinkedBlockingQueue<>();

    public Delivery next() {
      return requireNonNull(unchecked(() -> arrived.poll(20, SECONDS)), "no message came");
    }

    public int waiting() {
      return arrived.size();
    }
  }
}
