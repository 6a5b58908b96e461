package dev.podrpc.internal.client;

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

/**
 * Reads a call's items as a blocking {@link Stream}. The call's result is a {@link ReplyStream}, or
 * the stream of a fallback.
 */
final class StreamReader<T extends @Nullable Object> extends Spliterators.AbstractSpliterator<T> {
  private final CompletableFuture<Object> call;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final Semaphore changed = new Semaphore(0);
  private @Nullable Spliterator<?> other;

  private StreamReader(CompletableFuture<Object> call) {
    super(Long.MAX_VALUE, ORDERED);
    this.call = call;
  }

  /** Throws the call's failure if it has one already, as it does when the breaker is open. */
  static <T extends @Nullable Object> Stream<T> of(CompletableFuture<Object> call) {
    if (call.isDone()) {
      Futures.resultOf(call);
    }
    StreamReader<T> reader = new StreamReader<>(call);
    return StreamSupport.stream(reader, false).onClose(reader::close);
  }

  @Override
  @SuppressWarnings({
    "unchecked",
    "NullAway"
  }) // The codec was made from the type that T stands for.
  public boolean tryAdvance(Consumer<? super T> action) {
    Object item;
    try {
      Object source = source();
      if (!(source instanceof ReplyStream stream)) {
        other = other != null ? other : ((Stream<?>) source).spliterator();
        return other.tryAdvance(each -> action.accept((T) each));
      }
      stream.onChange(changed::release);
      for (item = stream.next(true); ReplyStream.NOT_YET.equals(item); item = stream.next(true)) {
        changed.acquire();
        changed.drainPermits();
      }
    } catch (InterruptedException e) {
      close();
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while reading a stream");
    }
    if (ReplyStream.END.equals(item)) {
      return false;
    }
    action.accept((T) item);
    return true;
  }

  /** Splitting would read ahead without a bound. */
  @Override
  public @Nullable Spliterator<T> trySplit() {
    return null;
  }

  private Object source() throws InterruptedException {
    try {
      return call.get();
    } catch (ExecutionException e) {
      return Futures.resultOf(call);
    }
  }

  private void close() {
    if (!closed.getAndSet(true) && !call.cancel(false) && !call.isCompletedExceptionally()) {
      if (call.join() instanceof ReplyStream stream) {
        stream.cancel();
      } else {
        ((Stream<?>) call.join()).close();
      }
    }
  }
}
