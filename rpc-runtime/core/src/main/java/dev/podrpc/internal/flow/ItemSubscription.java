package dev.podrpc.internal.flow;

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

/** Gives one subscriber the items of a source, as it asks for them, from one task at a time. */
public final class ItemSubscription<T> implements Flow.Subscription {
  private static final Logger log = LoggerFactory.getLogger(ItemSubscription.class);

  private final Executor executor;
  private final AtomicLong demand = new AtomicLong();
  private final AtomicInteger wakeUps = new AtomicInteger(1);
  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
  private volatile Flow.@Nullable Subscriber<? super T> subscriber;
  private volatile @Nullable Throwable failure;
  private volatile @Nullable ItemSource<T> source;

  private ItemSubscription(Flow.Subscriber<? super T> subscriber, Executor executor) {
    this.subscriber = subscriber;
    this.executor = executor;
  }

  /**
   * {@code open} is called after {@code onSubscribe}, unless the subscriber has cancelled. {@code
   * whenOver} runs when it has cancelled, or before its last signal.
   */
  public static <T> void subscribe(
      Flow.Subscriber<? super T> subscriber,
      Executor executor,
      Supplier<CompletableFuture<ItemSource<T>>> open,
      Runnable whenOver) {
    ItemSubscription<T> subscription =
        new ItemSubscription<>(requireNonNull(subscriber, "subscriber"), executor);
    Future<?> unused = subscription.cancelled.thenRun(whenOver);
    subscription.start(subscriber, open);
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

  private void start(
      Flow.Subscriber<? super T> first, Supplier<CompletableFuture<ItemSource<T>>> open) {
    first.onSubscribe(this);
    try {
      if (!cancelled.isDone()) {
        CompletableFuture<ItemSource<T>> opening = open.get();
        Future<?> unused = opening.whenComplete(this::opened);
        unused = cancelled.thenRun(() -> opening.cancel(false));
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

  private void opened(ItemSource<T> items, @Nullable Throwable thrown) {
    if (thrown != null) {
      failure = Futures.unwrap(thrown);
    } else {
      items.onChange(this::wake);
      Future<?> unused = cancelled.thenRun(items::cancel);
      source = items;
    }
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

  private void signal() {
    try {
      Flow.Subscriber<? super T> to = subscriber;
      while (to != null && signalOnce(to)) {
        to = subscriber;
      }
    } catch (Throwable thrown) {
      cancel();
      log.warn("A subscriber threw, so its stream is cancelled", thrown);
    }
  }

  /** Returns false if there was nothing to signal. */
  private boolean signalOnce(Flow.Subscriber<? super T> to) {
    ItemSource<T> items = source;
    Throwable error = failure;
    T item = null;
    try {
      if (error == null) {
        ItemSource.Next next =
            items == null ? ItemSource.Next.NOT_YET : items.peek(demand.get() > 0);
        if (next == ItemSource.Next.NOT_YET) {
          return false;
        }
        if (next == ItemSource.Next.ITEM) {
          item =
              requireNonNull(
                  requireNonNull(items).take(),
                  "the stream has a null item, which a publisher cannot signal");
        }
      }
    } catch (Throwable thrown) {
      error = Futures.unwrap(thrown);
    }
    if (item != null) {
      demand.decrementAndGet();
      to.onNext(item);
      return true;
    }
    if (subscriber == null) {
      return false; // It has cancelled meanwhile, which may be all that ended the source.
    }
    cancel();
    if (error == null) {
      to.onComplete();
    } else {
      to.onError(error);
    }
    return true;
  }
}
