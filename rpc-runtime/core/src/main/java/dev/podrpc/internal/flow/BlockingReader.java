package dev.podrpc.internal.flow;

import dev.podrpc.internal.thread.Futures;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Shows a source, which may not have opened yet, as a blocking {@link Stream}. */
public final class BlockingReader<T extends @Nullable Object>
    extends Spliterators.AbstractSpliterator<T> {
  private final CompletableFuture<ItemSource<T>> opening;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final Semaphore changed = new Semaphore(0);
  private @Nullable ItemSource<T> source;

  private BlockingReader(CompletableFuture<ItemSource<T>> opening) {
    super(Long.MAX_VALUE, ORDERED);
    this.opening = opening;
  }

  /** Throws the opening's failure if it has one already, as it does when a breaker is open. */
  public static <T extends @Nullable Object> Stream<T> of(
      CompletableFuture<ItemSource<T>> opening) {
    if (opening.isDone()) {
      Futures.resultOf(opening);
    }
    BlockingReader<T> reader = new BlockingReader<>(opening);
    return StreamSupport.stream(reader, false).onClose(reader::close);
  }

  @Override
  public boolean tryAdvance(Consumer<? super T> action) {
    ItemSource<T> items;
    ItemSource.Next next;
    try {
      items = source();
      for (next = items.peek(true); next == ItemSource.Next.NOT_YET; next = items.peek(true)) {
        changed.acquire();
        changed.drainPermits();
      }
    } catch (InterruptedException e) {
      close();
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while reading a stream");
    }
    if (next == ItemSource.Next.ITEM) {
      action.accept(items.take());
    }
    return next == ItemSource.Next.ITEM;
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

  private void close() {
    if (!closed.getAndSet(true) && !opening.cancel(false) && !opening.isCompletedExceptionally()) {
      opening.join().cancel();
    }
  }
}
