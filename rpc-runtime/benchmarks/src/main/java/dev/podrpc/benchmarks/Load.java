package dev.podrpc.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Drives calls, and records how long they took. */
final class Load {
  /** One call. */
  interface Action {
    void run() throws Exception;
  }

  /** How long a load waits before its first call, so that all its threads are up. */
  static final long START_DELAY_NANOS = MILLISECONDS.toNanos(50);

  private Load() {}

  /** Each caller makes its next call as soon as its last has ended. */
  static Histogram closed(Action call, int callers, Duration time) {
    return run(call, callers, time, 0);
  }

  /** Calls are due at a fixed rate, and each is timed from when it was due. */
  static Histogram atRate(Action call, int callers, Duration time, double perSecond) {
    return run(call, callers, time, (long) (1e9 / perSecond));
  }

  /** The calls a second when this many asynchronous ones are always in flight. */
  static double rateInFlight(Supplier<CompletableFuture<?>> call, int count, Duration time) {
    long end = System.nanoTime() + time.toNanos();
    LongAdder answered = new LongAdder();
    List<CompletableFuture<Boolean>> chains =
        Stream.generate(CompletableFuture<Boolean>::new).limit(count).toList();
    chains.forEach(chain -> callUntil(call, end, answered, chain));
    chains.forEach(CompletableFuture::join);
    return answered.sum() * 1e9 / time.toNanos();
  }

  static void sleepUntil(long instant) {
    while (instant - System.nanoTime() > 0) {
      LockSupport.parkNanos(instant - System.nanoTime());
    }
  }

  static double micros(Histogram times, double percentile) {
    return times.getValueAtPercentile(percentile) / 1e3;
  }

  private static void callUntil(
      Supplier<CompletableFuture<?>> call,
      long end,
      LongAdder answered,
      CompletableFuture<Boolean> chain) {
    Future<?> unused =
        call.get()
            .whenComplete(
                (result, failure) -> {
                  if (failure != null) {
                    chain.completeExceptionally(failure);
                  } else if (end - System.nanoTime() > 0) {
                    answered.increment();
                    callUntil(call, end, answered, chain);
                  } else {
                    chain.complete(true);
                  }
                });
  }

  private static Histogram run(Action call, int callers, Duration time, long gap) {
    ExecutorService threads = Executors.newFixedThreadPool(callers);
    long start = System.nanoTime() + START_DELAY_NANOS;
    long end = start + time.toNanos();
    try {
      List<Future<Histogram>> parts =
          IntStream.range(0, callers)
              .mapToObj(
                  caller ->
                      threads.submit(() -> drive(call, start + caller * gap, end, callers * gap)))
              .toList();
      Histogram all = new Histogram(3);
      for (Future<Histogram> part : parts) {
        all.add(part.get());
      }
      return all;
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    } finally {
      threads.shutdownNow();
    }
  }

  private static Histogram drive(Action call, long first, long end, long gap) throws Exception {
    Histogram times = new Histogram(SECONDS.toNanos(60), 2);
    for (long due = first; due - end < 0; ) {
      sleepUntil(due);
      call.run();
      long now = System.nanoTime();
      times.recordValue(now - due);
      due = gap == 0 ? now : due + gap;
    }
    return times;
  }
}
