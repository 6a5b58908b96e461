package dev.podrpc.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Bare amqp-client, with one message for each frame or chunk: no encoding, no acks, and the reply
 * is sent from the consumer's own thread.
 */
final class HandWrittenMedia implements MediaCaller {
  private static final String QUEUE = "bench.hand.media";
  private static final String ECHO = "echo";
  private static final String CHUNK = "chunk";

  /**
   * Without a limit on the chunks in flight, an upload would pile up in the broker or the server.
   */
  private static final int WINDOW = 16;

  private final Connection connection;
  private final Channel channel;
  private final String replies;
  private final AtomicLong ids = new AtomicLong();
  private final Map<String, Consumer<byte[]>> calls = new ConcurrentHashMap<>();

  HandWrittenMedia(String uri) throws Exception {
    connection = connect(uri);
    channel = connection.createChannel();
    replies = channel.queueDeclare().getQueue();
    channel.basicConsume(
        replies,
        true,
        (tag, reply) ->
            requireNonNull(calls.get(reply.getProperties().getCorrelationId()))
                .accept(reply.getBody()),
        tag -> {});
  }

  /** It answers a chunk with its length, and anything else with its body. */
  static MediaProgram.Served serve(String uri, Runnable onChunk) throws Exception {
    Connection connection = connect(uri);
    Channel serving = connection.createChannel();
    serving.queueDeclare(QUEUE, true, false, false, null);
    serving.basicConsume(
        QUEUE,
        true,
        (tag, request) -> {
          AMQP.BasicProperties from = request.getProperties();
          byte[] reply = request.getBody();
          if (from.getType().equals(CHUNK)) {
            onChunk.run();
            reply = ByteBuffer.allocate(Integer.BYTES).putInt(reply.length).array();
          }
          serving.basicPublish(
              "",
              from.getReplyTo(),
              new AMQP.BasicProperties.Builder().correlationId(from.getCorrelationId()).build(),
              reply);
        },
        tag -> {});
    return new MediaProgram.Served(uri, connection);
  }

  @Override
  public byte[] echo(byte[] bytes) throws Exception {
    CompletableFuture<byte[]> reply = new CompletableFuture<>();
    LiveCall call = start(ECHO, reply::complete);
    call.send(bytes);
    byte[] echoed = reply.get(10, SECONDS);
    call.end();
    return echoed;
  }

  @Override
  public LiveCall open(Consumer<byte[]> onFrame) {
    return start(ECHO, onFrame);
  }

  @Override
  public long upload(Stream<byte[]> chunks) throws Exception {
    Semaphore window = new Semaphore(WINDOW);
    AtomicLong arrived = new AtomicLong();
    LiveCall call =
        start(
            CHUNK,
            length -> {
              arrived.addAndGet(ByteBuffer.wrap(length).getInt());
              window.release();
            });
    for (Iterator<byte[]> each = chunks.iterator(); each.hasNext(); ) {
      Contender.check(window.tryAcquire(10, SECONDS));
      call.send(each.next());
    }
    Contender.check(window.tryAcquire(WINDOW, 10, SECONDS));
    call.end();
    return arrived.get();
  }

  @Override
  public void close() throws IOException {
    connection.close();
  }

  private LiveCall start(String type, Consumer<byte[]> onReply) {
    String id = Long.toString(ids.incrementAndGet());
    AMQP.BasicProperties properties =
        new AMQP.BasicProperties.Builder().type(type).replyTo(replies).correlationId(id).build();
    calls.put(id, onReply);
    return new LiveCall() {
      @Override
      public void send(byte[] frame) throws IOException {
        channel.basicPublish("", QUEUE, properties, frame);
      }

      @Override
      public void end() {
        calls.remove(id);
      }
    };
  }

  private static Connection connect(String uri) throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(uri);
    return factory.newConnection();
  }
}
