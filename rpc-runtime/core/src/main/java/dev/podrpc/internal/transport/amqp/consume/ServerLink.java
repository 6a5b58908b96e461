package dev.podrpc.internal.transport.amqp.consume;

import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BatchWriter;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** The writing side of one connection of a server. */
final class ServerLink {
  final AmqpConnection connection;
  final HandBack handBack;

  // The prefetch bounds this queue.
  private final BlockingQueue<ReplyWriter.Item> items = new LinkedBlockingQueue<>();
  private final ReplyWriter.Sink sink = new ReplyWriter.Sink();
  private final BatchWriter<ReplyWriter.Item> writer;

  ServerLink(AmqpConnection connection) throws IOException {
    this.connection = connection;
    handBack = new HandBack(connection);
    writer = new BatchWriter<>(connection, items, sink);
  }

  /** Gives an item to the writer's thread. It is written or discarded, once. */
  void write(ReplyWriter.Item item) {
    items.add(item);
    if (!connection.isOpen() && items.remove(item)) {
      sink.discard(item);
    }
  }

  /** Writes what is waiting, if the connection is still open. */
  void stop() throws InterruptedException {
    writer.stop();
    for (ReplyWriter.Item item = items.poll(); item != null; item = items.poll()) {
      sink.discard(item);
    }
    if (!connection.isOpen()) {
      handBack.connectionEnded();
    }
  }
}
