package dev.podrpc.internal.flow;

import dev.podrpc.internal.thread.Futures;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** See {@link ItemSource#of(Flow.Publisher)}. It asks for one item at a time. */
final class PublisherSource<T extends @Nullable Object>
    implements ItemSource<T>, Flow.Subscriber<T> {
  private final Flow.Publisher<? extends T> publisher;
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
  private final CompletableFuture<Next> end = new CompletableFuture<>();
  private final Queue<T> ready = new ConcurrentLinkedQueue<>();
  private volatile Runnable changed = () -> {};

  // Only the reader uses these.
  private boolean subscribed;
  private boolean asked;

  PublisherSource(Flow.Publisher<? extends T> publisher) {
    this.publisher = publisher;
  }

  @Override
  public Next peek(boolean wantsItem) {
    if (!subscribed) {
      subscribed = true;
      publisher.subscribe(this);
    }
    if (wantsItem && !asked && subscription.isDone()) {
      asked = true;
      subscription.join().request(1);
    }
    boolean isOver = end.isDone();
    if (!ready.isEmpty()) {
      return wantsItem ? Next.ITEM : Next.NOT_YET;
    }
    return isOver ? Futures.resultOf(end) : Next.NOT_YET;
  }

  @Override
  public T take() {
    asked = false;
    return ready.remove();
  }

  @Override
  public void onChange(Runnable action) {
    changed = action;
  }

  @Override
  public void cancel() {
    Future<?> unused = subscription.thenAccept(Flow.Subscription::cancel);
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription.complete(given);
    changed.run();
  }

  @Override
  public void onNext(T item) {
    ready.add(item);
    changed.run();
  }

  @Override
  public void onError(Throwable failure) {
    end.completeExceptionally(failure);
    changed.run();
  }

  @Override
  public void onComplete() {
    end.complete(Next.END);
    changed.run();
  }
}
