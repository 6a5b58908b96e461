package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.flow.ReceiveWindows;
import dev.podrpc.internal.targets.Target;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.ClientExchange;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Head;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.WireFormat;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One request that holds a permit. However it ends, it gives the breaker its verdict, and gives
 * back its place among the calls in flight. Its {@link Response} calls it on the transport's
 * threads. Those methods only hand a task to the call's executor, which owns all other state.
 */
final class Attempt<R extends @Nullable Object> implements CallStep.Running {
  private static final int ENDED = -1;

  /**
   * What the attempts of one runtime share.
   *
   * @param inputMemory the part of {@code memory} for the items that calls send
   * @param inputThreads run the sources of those items
   * @param streamPlaces has a permit for each stream that may still be opened
   * @param order gives each attempt a number that is higher than those before it
   * @param permits counts the permits that have not been settled
   */
  record Shared(
      WireFormat format,
      Scheduler scheduler,
      ClientMetrics metrics,
      Failure.ExceptionFactory exceptions,
      ReconnectGrace reconnectGrace,
      TimeoutJudge timeouts,
      ByteBudget memory,
      ReceiveWindows windows,
      ByteBudget inputMemory,
      Executor inputThreads,
      Duration resumeTimeout,
      Semaphore streamPlaces,
      AtomicLong order,
      LongAdder permits) {}

  private final Shared shared;
  private final ClientCall<R> call;
  private final Target target;
  private final Permit permit;
  private final Consumer<Outcome<R>> done;
  private final OutcomeClassifier<R> classifier;
  private final Response response;
  private final long startedAt;

  /** The size of a reply that waits for its task, or {@link #ENDED}. */
  private final AtomicInteger replyBytes = new AtomicInteger();

  private volatile @Nullable ClientExchange exchange;
  private long order;
  private Observation observation = Observation.NOOP;
  private CallStep.Running timer = NOTHING;
  private TimeoutJudge.@Nullable Case timeout;

  Attempt(
      Shared shared,
      ClientCall<R> call,
      Invocation.Destination to,
      Target target,
      Permit permit,
      Consumer<Outcome<R>> done) {
    this.shared = shared;
    this.call = call;
    this.target = target;
    this.permit = permit;
    this.done = done;
    startedAt = shared.scheduler().now();
    classifier = new OutcomeClassifier<>(shared, call, to, target.name(), permit, () -> exchange);
    response = call.invocation().result.response().apply(this);
    shared.permits().increment();
  }

  /** Returns the head of the request, or ends the attempt and returns null if none may be sent. */
  @Nullable Head prepare() {
    if (call.timeoutNanos() <= 0) {
      report(classifier.ofEnding(Ending.Plain.TIMED_OUT));
      return null;
    }
    Invocation<R> invocation = call.invocation();
    Failure refusal = response.reserve();
    if (refusal != null) {
      report(OutcomeClassifier.notSent(shared.exceptions(), invocation, target.name(), refusal));
      return null;
    }
    RemoteMethod method = invocation.method;
    Map<String, String> tracing = new HashMap<>();
    boolean isEvent = invocation.to.address().kind() == Address.Kind.EXCHANGE;
    if (isEvent) {
      tracing.put(Head.REQUEST_ID, Text.oneLine(call.requestId()));
    }
    observation = shared.metrics().startAttempt(method.name(), target.name(), isEvent, tracing);
    return new Head(
        method.name(),
        method.idempotent(),
        call.headers(),
        tracing,
        method.valueMask(),
        call.deadline(),
        invocation.delay,
        response.terms());
  }

  void start(ClientExchange opened) {
    order = shared.order().incrementAndGet();
    exchange = opened;
    opened.start(response);
    timer = call.executor().schedule(call.deadline(), this::expire);
  }

  @Override
  public void cancel() {
    if (!hasEnded()) {
      end(new Outcome.Aborted<>(new CancellationException("the answer is no longer wanted")));
    }
  }

  void abort(Throwable cause) {
    report(new Outcome.Aborted<>(cause));
  }

  /** The whole reply has come. */
  void replied(byte[] message) {
    long now = answered();
    if (replyBytes.compareAndSet(0, message.length)) {
      shared.memory().acquire(message.length);
    }
    conclude(
        () -> {
          Outcome<R> outcome = classifier.ofMessage(message);
          if (outcome instanceof Outcome.Succeeded<R>) {
            call.invocation().method.typical().record(now - startedAt);
          }
          return outcome;
        });
  }

  /** Enough of many frames have come for the attempt to succeed. */
  void opened(Outcome<R> success) {
    answered();
    conclude(() -> success);
  }

  void closed(Ending why) {
    conclude(() -> classifier.ofEnding(why));
  }

  /** Ends the attempt, in a task of the call, unless it has ended by then. */
  void conclude(Supplier<Outcome<R>> outcome) {
    permit.stopClock(); // The wait for the task is not the target's doing.
    call.executor()
        .execute(
            () -> {
              if (!hasEnded()) {
                report(Outcome.of(outcome));
              }
            });
  }

  void closeExchange() {
    ClientExchange opened = exchange;
    if (opened != null) {
      opened.close();
    }
  }

  Shared shared() {
    return shared;
  }

  ClientCall<R> call() {
    return call;
  }

  ClientExchange exchange() {
    return requireNonNull(exchange);
  }

  OutcomeClassifier<R> classifier() {
    return classifier;
  }

  private long answered() {
    long now = shared.scheduler().now();
    if (call.deadline() - now > 0) {
      permit.answered(order);
    }
    return now;
  }

  private void expire() {
    if (!hasEnded()) {
      timeout = openTimeout();
      exchange().expire();
    }
  }

  private TimeoutJudge.Case openTimeout() {
    return shared.timeouts().open(call, exchange(), permit, order, startedAt);
  }

  private boolean hasEnded() {
    return replyBytes.get() == ENDED;
  }

  private void report(Outcome<R> outcome) {
    if (!hasEnded()) {
      done.accept(end(outcome));
    }
  }

  private Outcome<R> end(Outcome<R> outcome) {
    shared.memory().release(replyBytes.getAndSet(ENDED));
    timer.cancel();
    target.leave();
    Outcome<R> reported = outcome;
    try {
      settlePermit(outcome);
      shared
          .metrics()
          .stopAttempt(observation, outcome, exchange == null ? null : exchange.responder());
    } catch (Throwable thrown) { // Observation handlers are the user's code too.
      reported = new Outcome.Aborted<>(thrown);
    }
    if (reported.thrown() == null) {
      response.begin();
    } else {
      response.discard();
      closeExchange();
    }
    return reported;
  }

  private void settlePermit(Outcome<R> outcome) {
    Runnable settled = () -> shared.permits().add(permit.isSettled() ? -1 : 0);
    if (exchange != null
        && outcome instanceof Outcome.Failed<R> failed
        && failed.failure() instanceof Failure.Timeout) {
      (timeout != null ? timeout : openTimeout()).decide(settled);
      return;
    }
    if (timeout != null) {
      timeout.dismiss();
    }
    try {
      permit.settle(outcome.verdict());
    } finally {
      settled.run();
    }
  }
}
