package dev.podrpc.internal.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One call, from its start to its result, for blocking and asynchronous methods alike. It sends an
 * attempt, keeps the deadline, and falls back if the attempt fails. Its state is touched only by
 * the steps of its {@link CallExecutor}.
 */
final class ClientCall<R extends @Nullable Object> {
  private final CallRequest<R> request;
  private final RequestSender sender;
  private final CallExecutor executor;
  private final CompletableFuture<R> result;
  private @Nullable CallAttempt<R> attempt;

  ClientCall(
      CallRequest<R> request,
      RequestSender sender,
      CallExecutor executor,
      CompletableFuture<R> result) {
    this.request = request;
    this.sender = sender;
    this.executor = executor;
    this.result = result;
  }

  void start() {
    try {
      attempt = sender.sendRequest(request, executor, this::attemptEnded);
    } catch (Throwable thrown) { // A new target registers its meters, in the user's registry.
      result.completeExceptionally(thrown);
    }
    if (attempt != null) {
      executor.setTimer(request.deadline(), attempt::expire);
    }
  }

  /** Ends the call because the caller no longer waits for it. */
  void cancel(String why) {
    if (attempt != null) {
      attempt.cancel(why);
    }
  }

  private void attemptEnded(Outcome<R> outcome) {
    attempt = null;
    executor.clearTimer();
    if (outcome instanceof Outcome.Succeeded<R> succeeded) {
      result.complete(succeeded.result());
    } else if (outcome instanceof Outcome.Failed<R> failed) {
      fallBack(failed);
    } else {
      result.completeExceptionally(((Outcome.Aborted<R>) outcome).cause());
    }
  }

  private void fallBack(Outcome.Failed<R> failed) {
    try {
      CompletionStage<? extends R> answer =
          failed.allowsFallback() && !result.isDone() ? request.spec().fallback(failed) : null;
      if (answer == null) {
        result.completeExceptionally(failed.exception());
      } else {
        answer.whenComplete(this::complete);
      }
    } catch (Throwable thrown) { // Kotlin and Lombok throw checked exceptions undeclared.
      result.completeExceptionally(thrown);
    }
  }

  private void complete(R value, @Nullable Throwable failure) {
    if (failure == null) {
      result.complete(value);
    } else {
      result.completeExceptionally(failure);
    }
  }
}
