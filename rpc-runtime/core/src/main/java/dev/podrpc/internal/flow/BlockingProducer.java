package dev.podrpc.internal.flow;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the items of a {@link Stream}, on a thread of its own. */
final class BlockingProducer<T extends @Nullable Object> implements ItemSender.Producer {
  private static final Logger log = LoggerFactory.getLogger(BlockingProducer.class);

  private final Stream<? extends T> source;
  private final ItemSender<T> sender;
  private final ItemSender.Owner<T> owner;
  private final Executor threads;
  private final AtomicBoolean isClosed = new AtomicBoolean();

  BlockingProducer(Stream<? extends T> source, ItemSender<T> sender, ItemSender.Wiring<T> wiring) {
    this.source = source;
    this.sender = sender;
    owner = wiring.owner();
    threads = wiring.threads();
  }

  @Override
  public void start() {
    threads.execute(
        () -> {
          Throwable failure = produce();
          try {
            stop();
            owner.onSourceEnded(failure);
          } finally {
            owner.onSourceStopped();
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
      if (!isClosed.getAndSet(true)) {
        source.close();
      }
    } catch (Throwable thrown) {
      log.warn("Closing the source of a stream failed", thrown);
    }
  }

  /** Returns what the source threw, or null if it has no more items. */
  private @Nullable Throwable produce() {
    try {
      awaitRoom();
      // An iterator would read each inner stream of a flatMap to its end, whatever the credit.
      source.sequential().forEachOrdered(this::add);
      return null;
    } catch (Throwable thrown) {
      return thrown;
    }
  }

  private void add(T item) {
    sender.add(item);
    awaitRoom();
  }

  private void awaitRoom() {
    try {
      if (!sender.awaitRoom()) {
        throw new CancellationException("the stream has ended");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }
}
