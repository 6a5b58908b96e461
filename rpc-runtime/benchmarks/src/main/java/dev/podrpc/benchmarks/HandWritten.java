package dev.podrpc.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Bare amqp-client: no JSON, no acks, and the reply is sent from the consumer's own thread. */
final class HandWritten implements Contender {
  private static final String QUEUE = "bench.hand";
  private static final byte[] BODY = new byte[300];

  private final Connection server;
  private final Connection client;
  private final @Nullable Line shared;

  /**
   * With {@code perCall}, each call opens a channel and a reply queue, as VoIPbin's client does.
   */
  HandWritten(String uri, boolean perCall) throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(uri);
    server = factory.newConnection();
    client = factory.newConnection();
    Channel serving = server.createChannel();
    serving.queueDeclare(QUEUE, true, false, false, null);
    serving.basicConsume(
        QUEUE,
        true,
        (tag, request) ->
            serving.basicPublish(
                "",
                request.getProperties().getReplyTo(),
                new AMQP.BasicProperties.Builder()
                    .correlationId(request.getProperties().getCorrelationId())
                    .build(),
                request.getBody()),
        tag -> {});
    shared = perCall ? null : new Line(client.createChannel());
  }

  @Override
  public void call() throws Exception {
    if (shared != null) {
      shared.call();
    } else {
      try (Channel own = client.createChannel()) {
        new Line(own).call();
      }
    }
  }

  /** It needs the shared channel. */
  CompletableFuture<?> callLater() {
    try {
      return requireNonNull(shared)
          .send()
          .thenAccept(reply -> Contender.check(reply.length == BODY.length));
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  @Override
  public void close() throws IOException {
    client.close();
    server.close();
  }

  /** A channel with its reply queue. */
  private static final class Line {
    private final Channel channel;
    private final String replies;
    private final AtomicLong ids = new AtomicLong();
    private final Map<String, CompletableFuture<byte[]>> pending = new ConcurrentHashMap<>();

    Line(Channel channel) throws IOException {
      this.channel = channel;
      replies = channel.queueDeclare().getQueue();
      channel.basicConsume(
          replies,
          true,
          (tag, reply) ->
              requireNonNull(pending.remove(reply.getProperties().getCorrelationId()))
                  .complete(reply.getBody()),
          tag -> {});
    }

    void call() throws Exception {
      Contender.check(send().get(10, SECONDS).length == BODY.length);
    }

    CompletableFuture<byte[]> send() throws IOException {
      String id = Long.toString(ids.incrementAndGet());
      CompletableFuture<byte[]> reply = new CompletableFuture<>();
      pending.put(id, reply);
      channel.basicPublish(
          "",
          QUEUE,
          new AMQP.BasicProperties.Builder().replyTo(replies).correlationId(id).build(),
          BODY);
      return reply;
    }
  }
}
