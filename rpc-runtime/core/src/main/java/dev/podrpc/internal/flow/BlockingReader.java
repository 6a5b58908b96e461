package dev.podrpc.internal.flow;

import dev.podrpc.internal.thread.Futures;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows a source, which may not have opened yet, as a blocking {@link Stream}. */
public final class BlockingReader<T extends @Nullable Object>
    extends Spliterators.AbstractSpliterator<T> {
  private static final Logger log = LoggerFactory.getLogger(BlockingReader.class);

  private final CompletableFuture<ItemSource<T>> opening;
  private final Runnable close;
  private final Semaphore changed = new Semaphore(0);
  private @Nullable ItemSource<T> source;

  private BlockingReader(ItemSource<T> items) {
    super(Long.MAX_VALUE, ORDERED);
    opening = CompletableFuture.completedFuture(items);
    close = items::cancel;
  }

  private BlockingReader(CompletableFuture<ItemSource<T>> opening, String name) {
    super(Long.MAX_VALUE, ORDERED);
    AtomicBoolean isClosed = new AtomicBoolean();
    Cleaner.Cleanable cancel =
        Abandonment.watch(this, () -> cancel(opening, isClosed.get() ? null : name));
    close =
        () -> {
          isClosed.set(true);
          cancel.clean();
        };
    this.opening = opening;
  }

  /**
   * Throws the opening's failure if it has one already, as it does when a breaker is open. {@code
   * name} is for the log.
   */
  public static <T extends @Nullable Object> Stream<T> of(
      CompletableFuture<ItemSource<T>> opening, String name) {
    if (opening.isDone()) {
      Futures.resultOf(opening);
    }
    BlockingReader<T> reader = new BlockingReader<>(opening, name);
    return StreamSupport.stream(reader, false).onClose(reader.close);
  }

  /** For a source that its owner cancels in the end, whether or not the reader closes it. */
  public static <T extends @Nullable Object> Stream<T> of(ItemSource<T> items) {
    return StreamSupport.stream(new BlockingReader<>(items), false).onClose(items::cancel);
  }

  @Override
  public boolean tryAdvance(Consumer<? super T> action) {
    try {
      ItemSource<T> items = source();
      ItemSource.Next next;
      for (next = items.peek(true); next == ItemSource.Next.NOT_YET; next = items.peek(true)) {
        changed.acquire();
        changed.drainPermits();
      }
      if (next == ItemSource.Next.ITEM) {
        action.accept(items.take());
      }
      return next == ItemSource.Next.ITEM;
    } catch (InterruptedException e) {
      close.run();
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while reading a stream");
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Splitting would read ahead without a bound. */
  @Override
  public @Nullable Spliterator<T> trySplit() {
    return null;
  }

  private ItemSource<T> source() throws InterruptedException {

    if (source == null) {
      try {
        source = opening.get();
      } catch (ExecutionException e) {
        return Futures.resultOf(opening);
      }
      source.onChange(changed::release);
    }
    return source;
  }

  /** {@code dropped} names the stream if it was not closed. Only a live one is then touched. */
  private static <T extends @Nullable Object> void cancel(
      CompletableFuture<ItemSource<T>> opening, @Nullable String dropped) {
    if (dropped != null) {
      Future<?> unused =
          opening.thenAccept(
              source -> {
                if (source.isLive()) {
                  log.warn(
                      "A stream of {} was dropped without being closed, and is now cancelled. Use try-with-resources",
                      dropped);
                  source.cancel();
                }
              });
    } else if (!opening.cancel(false) && !opening.isCompletedExceptionally()) {
      opening.join().cancel();
    }
  }
}
