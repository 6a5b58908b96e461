package dev.podrpc.internal.flow;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Takes the items of a {@link Flow.Publisher}. It needs a thread only while it asks for more. */
final class FlowProducer<T extends @Nullable Object>
    implements ItemSender.Producer, Flow.Subscriber<T> {
  /**
   * Items that have been asked for are sent however large they turn out to be, so few are asked for
   * at once.
   */
  private static final int MAX_REQUESTED = 64;

  private final Flow.Publisher<? extends T> source;
  private final ItemSender<T> sender;
  private final ItemSender.Owner<T> owner;
  private final Executor threads;
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
  private final AtomicLong requested = new AtomicLong();
  private final AtomicInteger wakeUps = new AtomicInteger();
  private volatile boolean finished;

  FlowProducer(
      Flow.Publisher<? extends T> source, ItemSender<T> sender, ItemSender.Wiring<T> wiring) {
    this.source = source;
    this.sender = sender;
    owner = wiring.owner();
    threads = wiring.threads();
  }

  @Override
  public void start() {
    // A publisher may make its items inside subscribe, for as long as the stream lasts.
    threads.execute(
        () -> {
          try {
            source.subscribe(this);
          } catch (Throwable thrown) {
            owner.onSourceEnded(thrown);
          }
        });
  }

  /**
   * A publisher may make its items inside {@code request}, so that is never called on the caller's
   * thread.
   */
  @Override
  public void resume() {
    resume(threads);
  }

  private void resume(Executor on) {
    if (wanted() > 0 && subscription.isDone() && wakeUps.getAndIncrement() == 0) {
      on.execute(
          () -> {
            for (int seen = 1; seen > 0; seen = wakeUps.addAndGet(-seen)) {
              requestMore();
            }
          });
    }
  }

  @Override
  public void stop() {
    if (!finished) {
      Future<?> unused = subscription.thenAccept(Flow.Subscription::cancel);
    }
    owner.onSourceStopped();
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    if (subscription.complete(given)) {
      resume(Runnable::run);
    } else {
      given.cancel();
    }
  }

  @Override
  public void onNext(T item) {
    if (requested.get() <= 0) {
      owner.onSourceEnded(
          new IllegalStateException("the publisher sent an item that was not requested"));
      return;
    }
    sender.add(item);
    requested.decrementAndGet();
    resume();
  }

  @Override
  public void onError(Throwable failure) {
    finished = true;
    owner.onSourceEnded(failure);
  }

  @Override
  public void onComplete() {
    finished = true;
    owner.onSourceEnded(null);
  }

  private long wanted() {
    // This is read first, so that an item that arrives now is counted twice and not missed.
    long outstanding = requested.get();
    return finished || outstanding > MAX_REQUESTED / 2
        ? 0
        : Math.min(MAX_REQUESTED, sender.room()) - outstanding;
  }

  private void requestMore() {
    long count = wanted();
    try {
      if (count > 0) {
        requested.addAndGet(count);
        subscription.join().request(count);
      }
      // A source that has no item ready may be one that cannot wait, and drops what is not asked
      // for.
      // Such a source holds its items in memory anyway, so it is asked before their size is known.
      long more = Math.min(MAX_REQUESTED, sender.roomIfSizeIsUnknown()) - requested.get();
      if (more > 0 && !finished) {
        requested.addAndGet(more);
        subscription.join().request(more);
      }
    } catch (Throwable thrown) {
      owner.onSourceEnded(thrown);
    }
  }
}
