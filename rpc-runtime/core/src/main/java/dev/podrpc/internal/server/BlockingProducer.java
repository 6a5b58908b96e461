package dev.podrpc.internal.server;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the items of a {@link Stream}, on a thread of its own. */
final class BlockingProducer implements ServerStream.Producer {
  private static final Logger log = LoggerFactory.getLogger(BlockingProducer.class);

  private final Stream<?> source;
  private final ServerStream stream;
  private final Executor threads;

  BlockingProducer(Stream<?> source, ServerStream stream, Executor threads) {
    this.source = source;
    this.stream = stream;
    this.threads = threads;
  }

  @Override
  public void start() {
    threads.execute(
        () -> {
          try {
            awaitRoom();
            // An iterator would read each inner stream of a flatMap to its end, whatever the
            // credit.
            source.sequential().forEachOrdered(this::add);
            stream.complete();
          } catch (Throwable thrown) {
            stream.fail(thrown);
          } finally {
            stream.producerStopped();
          }
        });
  }

  @Override
  public void resume() {}

  /**
   * The source may be waiting for its next item on the other thread. Its close handlers can end
   * that wait.
   */
  @Override
  public void stop() {
    try {
      source.close();
    } catch (Throwable thrown) {
      log.warn("Closing a handler's stream failed", thrown);
    }
  }

  private void add(@Nullable Object item) {
    stream.add(item);
    awaitRoom();
  }

  private void awaitRoom() {
    try {
      if (!stream.awaitRoom()) {
        throw new CancellationException("the stream has ended");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }
}
