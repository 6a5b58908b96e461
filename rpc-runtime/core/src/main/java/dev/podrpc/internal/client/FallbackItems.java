package dev.podrpc.internal.client;

import dev.podrpc.internal.thread.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Reads a fallback's publisher one item at a time, in the way that a {@link ReplyStream} is read.
 */
final class FallbackItems implements Flow.Subscriber<Object> {
  private final Runnable changed;
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
  private final CompletableFuture<Object> end = new CompletableFuture<>();
  private final AtomicReference<@Nullable Object> item = new AtomicReference<>();
  private boolean asked;

  FallbackItems(Flow.Publisher<?> publisher, Runnable changed, CompletableFuture<?> cancelled) {
    this.changed = changed;
    Future<?> unused = cancelled.thenAcceptBoth(subscription, (ignored, each) -> each.cancel());
    publisher.subscribe(this);
  }

  /** See {@link ReplyStream#next}. */
  Object next(boolean wantsItem) {
    if (wantsItem && !asked && subscription.isDone()) {
      asked = true;
      subscription.join().request(1);
    }
    boolean over = end.isDone();
    Object ready = item.getAndSet(null);
    asked &= ready == null;
    return ready != null ? ready : over ? Futures.resultOf(end) : ReplyStream.NOT_YET;
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription.complete(given);
    changed.run();
  }

  @Override
  public void onNext(Object next) {
    item.set(next);
    changed.run();
  }

  @Override
  public void onError(Throwable failure) {
    end.completeExceptionally(failure);
    changed.run();
  }

  @Override
  public void onComplete() {
    end.complete(ReplyStream.END);
    changed.run();
  }
}
