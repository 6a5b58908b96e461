package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.thread.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the further attempts, retries or hedges, that a method's policy asks for. */
final class RetryStep implements CallStep {
  private final Targets targets;
  private final Scheduler scheduler;
  private final ClientMetrics metrics;
  private final CallStep next;

  // A call that waits for a retry has no exchange that closing would end. It leaves when it ends.
  private final Set<Attempts<?>> live = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  RetryStep(Targets targets, Scheduler scheduler, ClientMetrics metrics, CallStep next) {
    this.targets = targets;
    this.scheduler = scheduler;
    this.metrics = metrics;
    this.next = next;
  }

  @Override
  public <R extends @Nullable Object> Running start(ClientCall<R> call, Consumer<Outcome<R>> done) {
    Invocation<R> invocation = call.invocation();
    if (invocation.method.rules().maxAttempts() == 1 || invocation.delay != null) {
      return next.start(call, done);
    }
    RetryPlan plan =
        new RetryPlan(
            invocation.method.rules(),
            invocation.method.idempotent(),
            scheduler.now(),
            call.deadline(),
            targets.get(invocation.to.address().queue(), invocation.to.breakerKey()).retryBudget(),
            () -> ThreadLocalRandom.current().nextDouble());
    Attempts<R> attempts = new Attempts<>(call, plan, done);
    live.add(attempts);
    attempts.send();
    return attempts;
  }

  /** Ends the calls that wait for a retry, and makes no more. */
  void close() {
    closed = true;
    live.forEach(attempts -> attempts.call.executor().execute(attempts::onDue));
  }

  /** The attempts of one call. Each ends by itself at the call's deadline. */
  private final class Attempts<R extends @Nullable Object> implements Running {
    private final ClientCall<R> call;
    private final RetryPlan plan;
    private final Consumer<Outcome<R>> done;
    private final List<Running> sent = new ArrayList<>(2);
    private Running timer = NOTHING;
    private Outcome.@Nullable Failed<R> lastFailure;
    private Outcome.@Nullable Failed<R> mayHaveRun;
    private boolean ended;

    Attempts(ClientCall<R> call, RetryPlan plan, Consumer<Outcome<R>> done) {
      this.call = call;
      this.plan = plan;
      this.done = done;
    }

    @Override
    public void cancel() {
      ended = true;
      live.remove(this);
      timer.cancel();
      sent.forEach(Running::cancel);
    }

    void send() {
      try {
        sent.add(next.start(call, this::onOutcome));
        planNext();
      } catch (Throwable thrown) { // Meters are registered in the user's registry, which may throw.
        end(new Outcome.Aborted<>(thrown));
      }
    }

    void onDue() {
      if (ended) {
        return;
      }
      if (closed || !call.hasTimeLeft()) {
        plan.stop();
      } else {
        RetryPlan.Decision decision = plan.start(scheduler.now());
        metrics.count(decision.counter(), call.invocation().method.name());
        if (decision != RetryPlan.Decision.NO_BUDGET) {
          send();
          return;
        }
      }
      if (plan.isOver()) {
        end(requireNonNull(lastFailure));
      }
    }

    private void onOutcome(Outcome<R> outcome) {
      if (outcome instanceof Outcome.Failed<R> failed && !failed.failure().didNotRun()) {
        mayHaveRun = failed;
      }
      if (outcome instanceof Outcome.Failed<R> failed
          && !plan.failed(RetryPlan.Cause.of(failed.failure()), scheduler.now())
          && !closed) {
        lastFailure = failed;
        planNext();
      } else {
        end(outcome);
      }
    }

    private void planNext() {
      timer.cancel();
      if (!ended && plan.nextAt() != call.deadline()) {
        timer = call.executor().schedule(plan.nextAt(), this::onDue);
      }
    }

    private void end(Outcome<R> outcome) {
      if (!ended) {
        cancel();
        done.accept(ofTheWholeCall(outcome));
      }
    }

    /** That the last attempt did not run is not true of a call whose earlier attempt may have. */
    private Outcome<R> ofTheWholeCall(Outcome<R> last) {
      Outcome.Failed<R> earlier = mayHaveRun;
      return earlier != null
              && last instanceof Outcome.Failed<R> failed
              && failed.failure().didNotRun()
          ? new Outcome.Failed<>(
              earlier.failure(),
              earlier.exception(),
              failed.allowsFallback(),
              earlier.verdict(),
              earlier.label())
          : last;
    }
  }
}
