package dev.podrpc.quarkus;

import dev.podrpc.RpcCall;
import io.quarkus.arc.Arc;
import io.quarkus.arc.InjectableContext.ContextState;
import io.quarkus.arc.ManagedContext;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The CDI request scope of one request. It lasts until the result is ready, or the stream has
 * ended.
 */
final class RequestScope {
  private final ManagedContext context = Arc.container().requestContext();
  private final ContextState state = context.initializeState();
  private final AtomicBoolean hasEnded = new AtomicBoolean();

  private RequestScope() {}

  /** The first of the server's interceptors. */
  static CompletionStage<?> around(RpcCall call) {
    RequestScope scope = new RequestScope();
    return scope
        .get(call::proceed)
        .thenApply(result -> scope.extendTo(result, call))
        .whenComplete(
            (result, failure) -> {
              if (!(result instanceof Stream<?> || result instanceof Flow.Publisher<?>)) {
                scope.end();
              }
            });
  }

  private @Nullable Object extendTo(@Nullable Object result, RpcCall call) {
    if (result instanceof Stream<?> items) {
      return StreamSupport.stream(new ScopedItems(items), false)
          .onClose(() -> run(items::close))
          .onClose(this::end);
    }
    if (result instanceof Flow.Publisher<?> items) {
      ScopedPublisher scoped = new ScopedPublisher(items);
      call.context().onCancel(scoped::endUnlessSubscribed);
      return scoped;
    }
    return result;
  }

  private <T extends @Nullable Object> T get(Supplier<T> task) {
    ContextState outer = context.getStateIfActive();
    context.activate(state);
    try {
      return task.get();
    } finally {
      if (outer == null) {
        context.deactivate();
      } else {
        context.activate(outer);
      }
    }
  }

  private void run(Runnable task) {
    get(
        () -> {
          task.run();
          return true;
        });
  }

  private void end() {
    if (!hasEnded.getAndSet(true)) {
      run(() -> context.destroy(state));
    }
  }

  /** A lazy stream makes its items when they are asked for. */
  private final class ScopedItems extends Spliterators.AbstractSpliterator<@Nullable Object> {
    private final Spliterator<?> items;

    ScopedItems(Stream<?> source) {
      super(Long.MAX_VALUE, ORDERED);
      items = source.spliterator();
    }

    @Override
    public boolean tryAdvance(Consumer<? super @Nullable Object> action) {
      return get(() -> items.tryAdvance(action));
    }

    @Override
    public void forEachRemaining(Consumer<? super @Nullable Object> action) {
      run(() -> items.forEachRemaining(action));
    }
  }

  /** A publisher can make its items inside {@code subscribe} and {@code request}. */
  private final class ScopedPublisher implements Flow.Publisher<Object> {
    private final Flow.Publisher<?> items;
    private volatile boolean isSubscribed;

    ScopedPublisher(Flow.Publisher<?> items) {
      this.items = items;
    }

    void endUnlessSubscribed() {
      if (!isSubscribed) {
        end();
      }
    }

    @Override
    public void subscribe(Flow.Subscriber<? super Object> to) {
      isSubscribed = true;
      try {
        run(() -> items.subscribe(new ScopedSubscriber(to)));
      } catch (RuntimeException e) {
        end();
        throw e;
      }
    }
  }

  private final class ScopedSubscriber implements Flow.Subscriber<Object> {
    private final Flow.Subscriber<? super Object> to;

    ScopedSubscriber(Flow.Subscriber<? super Object> to) {
      this.to = to;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      to.onSubscribe(
          new Flow.Subscription() {
            @Override
            public void request(long count) {
              run(() -> subscription.request(count));
            }

            @Override
            public void cancel() {
              run(subscription::cancel);
              end();
            }
          });
    }

    @Override
    public void onNext(Object item) {
      to.onNext(item);
    }

    @Override
    public void onError(Throwable failure) {
      end();
      to.onError(failure);
    }

    @Override
    public void onComplete() {
      end();
      to.onComplete();
    }
  }
}
