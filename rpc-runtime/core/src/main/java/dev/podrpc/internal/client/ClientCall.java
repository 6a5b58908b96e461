package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.thread.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One call, from its start to its result, for blocking and asynchronous methods alike. It sends its
 * attempts, keeps the deadline, and falls back if the last attempt fails. Its state is touched only
 * by the steps of its {@link CallExecutor}.
 */
final class ClientCall<R extends @Nullable Object> {
  private final CallRequest<R> request;
  private final RequestSender sender;
  private final Retries retries;
  private final CallExecutor executor;
  private final CompletableFuture<R> result;
  private final List<CallAttempt<R>> attempts = new ArrayList<>(1);
  private @Nullable RetryPlan plan;
  private Outcome.@Nullable Failed<R> lastFailure;
  private Runnable stopListening = () -> {};
  private boolean ended;

  ClientCall(
      CallRequest<R> request,
      RequestSender sender,
      Retries retries,
      CallExecutor executor,
      CompletableFuture<R> result) {
    this.request = request;
    this.sender = sender;
    this.retries = retries;
    this.executor = executor;
    this.result = result;
  }

  /** {@code parent} is the request whose cancellation cancels this call, if there is one. */
  void start(@Nullable RequestLifetime parent) {
    guarded(
        () -> {
          // At the parent's deadline this call times out, which tells its caller more than a
          // cancellation would.
          Runnable follow =
              () -> {
                if (request.deadline() - System.nanoTime() > 0) {
                  cancel("the request that its handler serves was cancelled");
                }
              };
          if (parent != null && parent.isCancelled()) {
            follow.run();
          } else if (parent != null) {
            stopListening = parent.onCancel(() -> executor.execute(follow));
          }
          if (!ended) {
            plan = retries.plan(this, request);
            send();
          }
        });
  }

  /** Ends the call because the caller no longer waits for it. */
  void cancel(String why) {
    if (!ended) {
      sender.countCancellation(request.spec().name);
      end(
          new Outcome.Aborted<>(
              new CancellationException(
                  request.spec().name.full() + " on " + request.spec().queue + ": " + why)));
    }
  }

  /** Has the call look at its plan again. Any thread may call this. */
  void wake() {
    executor.execute(this::onTimer);
  }

  private void send() {
    CallAttempt<R> attempt = sender.sendRequest(request, executor, this::attemptEnded);
    if (attempt != null) {
      attempts.add(attempt);
      setTimer();
    }
  }

  private void setTimer() {
    executor.setTimer(plan == null ? request.deadline() : plan.nextAt(), this::onTimer);
  }

  private void onTimer() {
    if (ended) {
      return;
    }
    long now = System.nanoTime();
    if (now - request.deadline() >= 0 || retries.isClosed()) {
      if (attempts.isEmpty()) {
        end(requireNonNull(lastFailure));
      } else if (now - request.deadline() >= 0) {
        attempts.forEach(CallAttempt::expire);
      }
    } else if (plan != null && now - plan.nextAt() >= 0) {
      guarded(() -> attemptAgain(requireNonNull(plan), now));
    }
  }

  private void attemptAgain(RetryPlan due, long now) {
    RetryPlan.Decision decision = due.start(now);
    retries.decided(request.spec().name, decision);
    if (decision != RetryPlan.Decision.NO_BUDGET) {
      send();
    } else if (due.isOver()) {
      end(requireNonNull(lastFailure));
    } else {
      setTimer();
    }
  }

  private void attemptEnded(Outcome<R> outcome) {
    if (ended) {
      return;
    }
    attempts.removeIf(CallAttempt::hasEnded);
    if (plan != null
        && outcome instanceof Outcome.Failed<R> failed
        && !plan.failed(RetryPlan.Cause.of(failed.failure()), System.nanoTime())
        && !retries.isClosed()) {
      lastFailure = failed;
      setTimer();
    } else {
      end(outcome);
    }
  }

  private void end(Outcome<R> outcome) {
    ended = true;
    executor.clearTimer();
    stopListening.run();
    if (plan != null) {
      retries.ended(this);
    }
    attempts.forEach(CallAttempt::cancel);
    attempts.clear();
    if (outcome instanceof Outcome.Succeeded<R> succeeded) {
      if (!result.complete(succeeded.result())
          && succeeded.result() instanceof ReplyStream unwanted) {
        unwanted.cancel();
      }
    } else if (outcome instanceof Outcome.Failed<R> failed) {
      fallBack(failed);
    } else {
      result.completeExceptionally(((Outcome.Aborted<R>) outcome).cause());
    }
  }

  private void fallBack(Outcome.Failed<R> failed) {
    try {
      CompletionStage<? extends R> answer =
          failed.allowsFallback() && !result.isDone()
              ? request.spec().fallback(failed, request.headers())
              : null;
      if (answer == null) {
        result.completeExceptionally(failed.exception());
      } else {
        Futures.forward(answer, result);
      }
    } catch (Throwable thrown) { // Kotlin and Lombok throw checked exceptions undeclared.
      result.completeExceptionally(thrown);
    }
  }

  /** Meters are registered in the user's registry, which may throw. */
  private void guarded(Runnable step) {
    try {
      step.run();
    } catch (Throwable thrown) {
      end(new Outcome.Aborted<>(thrown));
    }
  }
}
