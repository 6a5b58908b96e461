package dev.podrpc;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.amqp.Ending;
import dev.podrpc.internal.amqp.Outgoing;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.targets.Target;
import io.micrometer.observation.Observation;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A call that holds a permit, from then until its end: it waits, settles, and gives all back. */
final class Flight<R extends @Nullable Object> implements Pending<R> {
  private final Call<R> call;
  private final Target target;
  private final Permit permit;
  private final Parts parts;
  private final @Nullable CallContext context = CallContext.current();
  private final long allowed;
  private final long deadline;
  private Observation observation = Observation.NOOP;
  private @Nullable Outgoing outgoing;

  Flight(Call<R> call, Target target, Permit permit, Parts parts) {
    this.call = call;
    this.target = target;
    this.permit = permit;
    this.parts = parts;
    long now = System.nanoTime();
    long own = call.timeout.toNanos();
    allowed =
        context == null || context.deadline().isEmpty()
            ? own
            : Math.min(own, context.deadline().getAsLong() - now);
    deadline = now + allowed;
  }

  /** False if the deadline that the call inherited has passed already. */
  boolean hasTime() {
    return allowed > 0;
  }

  Pending<R> outOfTime() {
    return new Refused<>(requireNonNull(conclude(Ending.Plain.TIMED_OUT).failure()));
  }

  /** Starts the call's observation, and encodes its request. */
  Outgoing.Message encode() {
    Map<String, String> headers = new HashMap<>();
    observation = parts.telemetry.startCall(call.name, target.name(), headers);
    try {
      byte[] body =
          call.encode(
              parts.envelopes,
              parts.settings.serviceName,
              context != null ? context.requestId() : CallContext.freshId());
      return new Outgoing.Message(
          call.queue, body, headers, call.valueMask(), deadline, call.delay);
    } catch (IllegalArgumentException e) {
      throw Call.badArgument(call.name, e);
    }
  }

  Flight<R> follow(Outgoing sent) {
    outgoing = sent;
    return this;
  }

  /** Ends a call that never left, or whose end could not be judged. */
  void abort(Throwable cause) {
    release(
        Verdict.IGNORED, cause instanceof CancellationException ? "cancelled" : "not_sent", cause);
  }

  @Override
  public Result<R> await() {
    Outgoing sent = requireNonNull(outgoing);
    try {
      sent.ending().get(deadline - System.nanoTime(), NANOSECONDS);
    } catch (TimeoutException | ExecutionException e) {
      sent.expire();
    } catch (InterruptedException e) {
      sent.abandon();
      Thread.currentThread().interrupt();
    }
    return conclude(sent.ending().join());
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  public CompletableFuture<R> future(
      Function<RpcException, ? extends CompletionStage<? extends R>> recover) {
    Outgoing sent = requireNonNull(outgoing);
    CompletableFuture<R> future = new CompletableFuture<>();
    Observation parent = parts.telemetry.current();
    Future<?> timer = parts.ticker.at(deadline, sent::expire);
    sent.ending()
        .thenAccept(
            ending -> {
              timer.cancel(false);
              permit.stopClock(); // The wait for a callback thread is not the target's doing.
              Runnable complete = () -> Pending.complete(future, () -> conclude(ending), recover);
              if (ending == Ending.Plain.ABANDONED) {
                complete.run(); // On the canceller's thread, so that its permit is back on return.
              } else {
                // What the user chains to the future goes on in the context that made the call.
                parts.callbacks.execute(
                    () -> parent.scoped(context == null ? complete : () -> context.run(complete)));
              }
            });
    future.whenComplete((value, failure) -> sent.abandon());
    return future;
  }

  private Result<R> conclude(Ending ending) {
    try {
      boolean starved = allowed < call.timeout.toNanos() / 10;
      Outcomes.Outcome<R> outcome =
          new Outcomes<>(call, target.name(), permit, parts, allowed, starved).of(ending);
      release(outcome.verdict(), outcome.label(), outcome.result().failure());
      return outcome.result();
    } catch (RuntimeException | Error e) {
      abort(e);
      throw e;
    }
  }

  private void release(Verdict verdict, String outcome, @Nullable Throwable failure) {
    if (!permit.isSettled()) {
      target.leave();
      permit.settle(verdict);
      Telemetry.stop(observation, outcome, failure);
    }
  }
}
