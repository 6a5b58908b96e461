package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.thread.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives one subscriber a call's items, as it asks for them. It signals from one task at a time, on
 * the callback pool. The call's result is a {@link ReplyStream}, or the publisher of a fallback.
 */
final class StreamSubscription<T> implements Flow.Subscription {
  private static final Logger log = LoggerFactory.getLogger(StreamSubscription.class);

  private final Executor executor;
  private final AtomicLong demand = new AtomicLong();
  private final AtomicInteger wakeUps = new AtomicInteger(1);
  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
  private volatile Flow.@Nullable Subscriber<? super T> subscriber;
  private volatile @Nullable Throwable failure;
  private volatile @Nullable Object source;

  private StreamSubscription(Flow.Subscriber<? super T> subscriber, Executor executor) {
    this.subscriber = subscriber;
    this.executor = executor;
  }

  static <T> void subscribe(
      Flow.Subscriber<? super T> subscriber,
      Executor executor,
      Supplier<CompletableFuture<Object>> call) {
    new StreamSubscription<T>(requireNonNull(subscriber, "subscriber"), executor)
        .start(subscriber, call);
  }

  @Override
  public void request(long count) {
    if (count <= 0) {
      failure =
          new IllegalArgumentException(
              "a subscriber must request a positive number of items (rule 3.9), not " + count);
    } else {
      demand.updateAndGet(before -> before + count < 0 ? Long.MAX_VALUE : before + count);
    }
    wake();
  }

  @Override
  public void cancel() {
    subscriber = null;
    cancelled.complete(true);
  }

  private void start(Flow.Subscriber<? super T> first, Supplier<CompletableFuture<Object>> call) {
    first.onSubscribe(this);
    try {
      if (!cancelled.isDone()) {
        CompletableFuture<Object> started = call.get();
        Future<?> unused = started.whenComplete(this::opened);
        unused = cancelled.thenRun(() -> started.cancel(false));
      }
    } catch (Throwable thrown) {
      failure = thrown;
    }
    // Signals were held back until onSubscribe had returned.
    wakeUps.set(0);
    if (failure != null || source != null) {
      wake();
    }
  }

  private void opened(@Nullable Object result, @Nullable Throwable thrown) {
    if (thrown != null) {
      failure = Futures.unwrap(thrown);
    } else if (result instanceof ReplyStream stream) {
      stream.onChange(this::wake);
      Future<?> unused = cancelled.thenRun(stream::cancel);
    }
    source = result;
    wake();
  }

  private void wake() {
    if (wakeUps.getAndIncrement() == 0) {
      executor.execute(
          () -> {
            for (int seen = 1; seen > 0; seen = wakeUps.addAndGet(-seen)) {
              signal();
            }
          });
    }
  }

  @SuppressWarnings("unchecked") // The codec and the fallback have the type that T stands for.
  private void signal() {
    try {
      for (Flow.Subscriber<? super T> to = subscriber; to != null; to = subscriber) {
        Object item = next();
        if (ReplyStream.NOT_YET.equals(item)) {
          return;
        }
        if (!ReplyStream.END.equals(item)) {
          demand.decrementAndGet();
          to.onNext((T) item);
          continue;
        }
        Throwable error = failure; // Cancelling the call would replace it.
        cancel();
        if (error == null) {
          to.onComplete();
        } else {
          to.onError(error);
        }
      }
    } catch (Throwable thrown) {
      cancel();
      log.warn("A subscriber threw, so its stream is cancelled", thrown);
    }
  }

  private Object next() {
    try {
      if (failure != null) {
        return ReplyStream.END;
      }
      if (source instanceof Flow.Publisher<?> publisher) {
        source = new FallbackItems(publisher, this::wake, cancelled);
      }
      Object item =
          source instanceof ReplyStream stream
              ? stream.next(demand.get() > 0)
              : source instanceof FallbackItems items
                  ? items.next(demand.get() > 0)
                  : ReplyStream.NOT_YET;
      return requireNonNull(item, "the stream has a null item, which a publisher cannot signal");
    } catch (Throwable thrown) {
      failure = Futures.unwrap(thrown);
      return ReplyStream.END;
    }
  }
}
