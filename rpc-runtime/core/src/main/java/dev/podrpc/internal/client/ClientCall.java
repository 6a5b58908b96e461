package dev.podrpc.internal.client;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.Headers;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.flow.ItemSource;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.wire.WireFormat;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One call that has passed the interceptors, from its start to its result. It holds what the steps
 * share, and the tasks of its {@link CallExecutor} own it until it has failed. A fallback's future
 * can then end it on any thread.
 */
final class ClientCall<R extends @Nullable Object> {
  /** What the calls of one runtime share. */
  record Shared(
      ClientOptions options, WireFormat format, Scheduler scheduler, ClientMetrics metrics) {}

  private final Shared shared;
  private final Invocation<R> invocation;
  private final CallContext context;
  private final CallExecutor executor;
  private final CompletableFuture<R> result;
  private final Map<String, String> headers;
  private final long timeoutNanos;
  private final long deadline;
  private byte @Nullable [] request;
  private @Nullable String requestId;
  private CallStep.Running running = CallStep.Running.NOTHING;
  private volatile boolean ended;

  /** The call gets its own timeout, or the time that {@code context} has left if that is less. */
  ClientCall(
      Shared shared,
      Invocation<R> invocation,
      CallContext context,
      CallExecutor executor,
      CompletableFuture<R> result) {
    this.shared = shared;
    this.invocation = invocation;
    this.context = context;
    this.executor = executor;
    this.result = result;
    headers = context.headersForCall(shared.options().propagatedHeaders());
    long now = shared.scheduler().now();
    long own = invocation.timeout.toNanos();
    OptionalLong inherited = context.deadline();
    timeoutNanos = inherited.isEmpty() ? own : Math.min(own, inherited.getAsLong() - now);
    deadline = now + timeoutNanos;
  }

  /** A request of the runtime's own that this call needs. It shares this call's executor. */
  <S extends @Nullable Object> ClientCall<S> errand(Invocation<S> request) {
    return new ClientCall<>(shared, request, CallContext.NONE, executor, new CompletableFuture<>());
  }

  void start(CallStep chain) {
    try {
      running = chain.start(this, this::end);
    } catch (Throwable thrown) { // Meters are registered in the user's registry, which may throw.
      end(new Outcome.Aborted<>(thrown));
    }
  }

  /** Ends the call because the caller no longer waits for it. */
  void cancel(String why) {
    if (!ended) {
      shared.metrics().count("podrpc.client.cancellations", invocation.method.name());
      running.cancel();
      end(new Outcome.Aborted<>(new CancellationException(invocation + ": " + why)));
    }
  }

  Invocation<R> invocation() {
    return invocation;
  }

  CallExecutor executor() {
    return executor;
  }

  String requestId() {
    if (requestId == null) {
      requestId = context.idForCall();
    }
    return requestId;
  }

  /** The user's headers. */
  Map<String, String> headers() {
    return headers;
  }

  /** The nanoseconds that the call was given. It is not positive if its context had none left. */
  long timeoutNanos() {
    return timeoutNanos;
  }

  long deadline() {
    return deadline;
  }

  boolean hasTimeLeft() {
    return deadline - shared.scheduler().now() > 0;
  }

  /** False once the user has cancelled or completed the call's future. */
  boolean isAwaited() {
    return !result.isDone();
  }

  /** That of the request for which the call was made. */
  RequestLifetime lifetime() {
    return context.lifetime();
  }

  /** The request whose cancellation cancels this call, if there is one. */
  @Nullable RequestLifetime parent() {
    return shared.options().propagatesCancellation() && context.lifetime().passesOnCancellation()
        ? context.lifetime()
        : null;
  }

  /** Whether that request is cancelled or out of time, even if it has not said so yet. */
  boolean isParentCancelled() {
    return shared.options().propagatesCancellation() && context.lifetime().isCancelled();
  }

  /**
   * Encodes the request. Later attempts send the same bytes, with the same request id, even if the
   * caller has changed an argument.
   */
  byte[] encode() {
    byte[] encoded =
        request != null ? request : encode(shared.options().serviceName(), requestId());
    request =
        invocation.method.rules().maxAttempts() > 1 || invocation.to.key() != null ? encoded : null;
    return encoded;
  }

  byte[] encode(String serviceName, String requestId) {
    try {
      Headers.checkSize(headers);
      return invocation.request.write(
          shared.format().in(invocation.method.encoding()), serviceName, requestId);
    } catch (IllegalArgumentException e) {
      throw Invocation.badArgument(invocation.method.name(), e);
    }
  }

  private void end(Outcome<R> outcome) {
    if (outcome instanceof Outcome.Opened<R> opened) {
      running = opened.rest().apply(this::end);
      return;
    }
    ended = true;
    if (outcome instanceof Outcome.Succeeded<R> succeeded) {
      if (!result.complete(succeeded.result())
          && succeeded.result() instanceof ItemSource<?> unwanted) {
        unwanted.cancel();
      }
    } else {
      result.completeExceptionally(outcome.thrown());
    }
  }
}
