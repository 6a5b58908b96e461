package dev.podrpc.guarantee;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;

/** Starts a call of every kind, in each form, ten times a second, whatever became of the last. */
final class Traffic {
  /** {@code failure} is null if the call succeeded. */
  record Call(
      Kind kind,
      boolean idempotent,
      String id,
      long startedAt,
      long nanos,
      String answer,
      Throwable failure) {}

  private final List<CompletableFuture<Call>> calls = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private long excusedFrom;
  private long excusedUntil;

  Traffic(KindsClient client, KindsEvents events, Pods pods) {
    Future<?> unused =
        timer.scheduleWithFixedDelay(() -> startRound(client, events, pods), 0, 100, MILLISECONDS);
  }

  /** Makes one call of every kind in each of its forms. */
  static List<CompletableFuture<Call>> round(
      KindsClient client, KindsEvents events, Pods pods, String prefix, Executor threads) {
    return Stream.of(Kind.values())
        .flatMap(
            kind ->
                kind.forms()
                    .map(
                        idempotent ->
                            CompletableFuture.supplyAsync(
                                () ->
                                    call(
                                        client,
                                        events,
                                        pods.oldestId(),
                                        kind,
                                        idempotent,
                                        prefix
                                            + "."
                                            + kind.name().substring(0, 3)
                                            + (idempotent ? "r" : "w")),
                                threads)))
        .toList();
  }

  /** Waits for the calls in flight, and makes none while the action runs. */
  synchronized void pauseWhile(Runnable action) {
    calls.forEach(CompletableFuture::join);
    action.run();
  }

  /** Calls that are in flight now, or start in this time, may fail. */
  void excuseCallsFor(Duration time) {
    excusedFrom = System.nanoTime() - SECONDS.toNanos(1);
    excusedUntil = System.nanoTime() + time.toNanos();
  }

  boolean isExcused(Call call) {
    return call.startedAt() > excusedFrom && call.startedAt() < excusedUntil;
  }

  List<Call> stop() {
    timer.shutdown();
    pauseWhile(threads::shutdown);
    return calls.stream().map(CompletableFuture::join).toList();
  }

  private synchronized void startRound(KindsClient client, KindsEvents events, Pods pods) {
    calls.addAll(round(client, events, pods, String.valueOf(calls.size()), threads));
  }

  private static Call call(
      KindsClient client,
      KindsEvents events,
      String hostId,
      Kind kind,
      boolean idempotent,
      String id) {
    long start = System.nanoTime();
    try {
      String answer = kind.call(client, events, hostId, id, idempotent);
      return new Call(kind, idempotent, id, start, System.nanoTime() - start, answer, null);
    } catch (RuntimeException e) {
      return new Call(
          kind,
          idempotent,
          id,
          start,
          System.nanoTime() - start,
          null,
          e instanceof CompletionException ? e.getCause() : e);
    }
  }
}
