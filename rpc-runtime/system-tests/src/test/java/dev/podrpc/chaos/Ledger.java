package dev.podrpc.chaos;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcException;
import dev.podrpc.RpcStatusException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What became of each numbered call. Its memory is taken up front, so that it hides no leak. */
final class Ledger {
  private static final int CAPACITY = 8_000_000;
  private static final byte SUCCEEDED = 1;
  private static final byte IDEMPOTENT = 2;
  private static final byte STORED = 4;
  private static final byte PUBLISHED = 8;
  static final String EVENT = "event";
  static final String ONE_WAY = "one-way";
  static final String DELAYED = "delayed";
  static final String SESSION = "session";

  final AtomicInteger idempotentFailures = new AtomicInteger();

  private final byte[] calls = new byte[CAPACITY];
  private final AtomicInteger next = new AtomicInteger();
  private final Map<String, LongAdder> endings = new ConcurrentSkipListMap<>();
  private final Map<String, Long> latestGoodStart = new ConcurrentHashMap<>();
  private final AtomicLong worstOverrun = new AtomicLong();
  private final Queue<String> violations = new ArrayBlockingQueue<>(20);

  /** Makes one call, and returns whether it succeeded. Its answer must be its kind and number. */
  boolean call(String kind, IntFunction<String> call) {
    int number = next.getAndIncrement();
    boolean idempotent = kind.equals("read");
    long start = System.nanoTime();
    String ending = "success";
    try {
      String answer = call.apply(number);
      if (!answer.equals(kind + " " + number)) {
        violations.offer("call " + number + " got the answer " + answer);
      }
      latestGoodStart.merge(kind, start, Math::max);
    } catch (RuntimeException e) {
      Throwable failure = e instanceof CompletionException ? e.getCause() : e;
      ending =
          failure instanceof RpcStatusException status
              ? status.reason()
              : failure.getClass().getSimpleName();
      if (!(failure instanceof RpcException)) {
        violations.offer("call " + number + " ended in " + failure);
      }
      idempotentFailures.addAndGet(idempotent ? 1 : 0);
    }
    boolean succeeded = ending.equals("success");
    worstOverrun.accumulateAndGet(
        System.nanoTime() - start - MILLISECONDS.toNanos(Numbered.TIMEOUT_MILLIS), Math::max);
    byte success =
        switch (kind) {
          case ONE_WAY, DELAYED -> STORED;
          case EVENT -> PUBLISHED;
          default -> SUCCEEDED;
        };
    boolean mayRunAgain = idempotent || kind.equals(EVENT);
    calls[number] = (byte) ((succeeded ? success : 0) | (mayRunAgain ? IDEMPOTENT : 0));
    endings.computeIfAbsent(ending, absent -> new LongAdder()).increment();
    return succeeded;
  }

  /**
   * As {@link #call}, for an event, or for a request that is not idempotent and gets no answer. A
   * fault may drop the request.
   */
  boolean store(String kind, IntConsumer send) {
    return call(
        kind,
        number -> {
          send.accept(number);
          return kind + " " + number;
        });
  }

  /**
   * Reads one stream. Whether or not it ends normally, no item may be lost, repeated or out of
   * order.
   */
  void stream(String kind, int first, int count, Supplier<Stream<Integer>> call) {
    int expected = first;
    String ending = "whole " + kind;
    try (Stream<Integer> items = call.get()) {
      for (Iterator<Integer> each = items.iterator(); each.hasNext(); expected++) {
        if (each.next() != expected) {
          violations.offer("a stream had another item in place of " + expected);
        }
      }
      if (expected != first + count) {
        violations.offer("a stream looked complete after " + (expected - first) + " items");
      }
    } catch (RpcException e) {
      ending = kind + (expected == first ? " that did not start" : " that were cut");
    } catch (RuntimeException e) {
      violations.offer("a stream ended in " + e);
    }
    endings.computeIfAbsent(ending, absent -> new LongAdder()).increment();
  }

  int size() {
    return next.get();
  }

  boolean hasSucceededSince(long instant, String kind) {
    return latestGoodStart.getOrDefault(kind, instant) - instant > 0;
  }

  /** The stored requests, from the number {@code first} on, that no pod has run. */
  List<Integer> storedAndNotRun(int first, List<Path> files) throws IOException {
    int[] runs = countRuns(files);
    return IntStream.range(first, runs.length)
        .filter(number -> calls[number] == STORED && runs[number] == 0)
        .boxed()
        .toList();
  }

  /** Checks that a long run's faults have dropped only a small part of its stored requests. */
  void auditStored(List<Path> files) throws IOException {
    long stored = IntStream.range(0, size()).filter(number -> calls[number] == STORED).count();
    assertThat(storedAndNotRun(0, files)).hasSizeLessThan((int) (stored / 10));
  }

  /** Checks the calls against the pods' files of runs, and returns the figures. */
  String audit(List<Path> files) throws IOException {
    int[] runs = countRuns(files);
    int runAgain = 0;
    int stored = 0;
    int dropped = 0;
    for (int number = 0; number < runs.length; number++) {
      if (runs[number] == 0 && (calls[number] & SUCCEEDED) != 0) {
        violations.offer("call " + number + " succeeded without a run");
      } else if (runs[number] > 1 && (calls[number] & IDEMPOTENT) == 0) {
        violations.offer(
            "call " + number + " is not idempotent, and ran " + runs[number] + " times");
      }
      runAgain += runs[number] > 1 && (calls[number] & PUBLISHED) == 0 ? 1 : 0;
      stored += calls[number] == STORED ? 1 : 0;
      dropped += calls[number] == STORED && runs[number] == 0 ? 1 : 0;
    }
    assertThat(violations).isEmpty();
    assertThat(endings).containsKeys("whole streams", "whole two-way streams");
    Duration overrun = Duration.ofNanos(worstOverrun.get());
    assertThat(overrun).as("the latest end past a deadline").isLessThan(Duration.ofSeconds(1));
    return "%,d calls: %s%n%d idempotent calls ran again; %d of %d stored requests did not run; the latest end was %d ms past its deadline"
        .formatted(size(), endings, runAgain, dropped, stored, overrun.toMillis());
  }

  /**
   * Checks that each confirmed event was handled or is among the failed, and returns the figures.
   */
  String auditEvents(List<Path> files, Set<Integer> failed) throws IOException {
    int[] runs = countRuns(files);
    List<Integer> confirmed =
        IntStream.range(0, runs.length)
            .filter(number -> (calls[number] & PUBLISHED) != 0)
            .boxed()
            .toList();
    assertThat(confirmed)
        .isNotEmpty()
        .as("confirmed events that were lost")
        .filteredOn(number -> runs[number] == 0 && !failed.contains(number))
        .isEmpty();
    assertThat(failed.size())
        .as("events that were given up")
        .isLessThanOrEqualTo(confirmed.size() / 100);
    return "%,d confirmed events: none was lost, %d were handled again, and %d were kept as failed"
        .formatted(
            confirmed.size(),
            confirmed.stream().filter(number -> runs[number] > 1).count(),
            failed.size());
  }

  private int[] countRuns(List<Path> files) throws IOException {
    int[] runs = new int[size()];
    for (Path file : files) {
      for (ByteBuffer numbers = ByteBuffer.wrap(Files.readAllBytes(file));
          numbers.remaining() >= Integer.BYTES; ) {
        runs[numbers.getInt()]++;
      }
    }
    return runs;
  }
}
