package dev.podrpc.chaos;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Sessions that are spread over the pods. Each reads a stream, and calls its pod twice a second.
 */
final class LiveSessions implements AutoCloseable {
  private static final int SESSIONS = 200;

  private final NumberedClient client;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Reconnections reconnections;
  private final List<Reader> readers = new ArrayList<>();
  private final Map<String, NavigableSet<Long>> timesOfAnswers = new HashMap<>();

  private final Map<String, Long> latestGoodStart = new ConcurrentHashMap<>();

  LiveSessions(RpcRuntime runtime, List<String> hostIds) {
    client = new NumberedClient(runtime);
    reconnections = new Reconnections(runtime, timer);
    hostIds.forEach(id -> timesOfAnswers.put(id, new ConcurrentSkipListSet<>()));
    for (int i = 0; i < SESSIONS; i++) {
      String hostId = hostIds.get(i % hostIds.size());
      Reader reader = new Reader();
      readers.add(reader);
      client.withTimeout(Duration.ofSeconds(20)).ticks(hostId).subscribe(reader);
      Future<?> unused =
          timer.scheduleAtFixedRate(() -> call(hostId), i * 500L / SESSIONS, 500, MILLISECONDS);
    }
  }

  /**
   * Waits until each pod has answered a new call, and each stream has had an item or has failed.
   */
  void awaitProgress(Duration limit) {
    long now = System.currentTimeMillis();
    await()
        .atMost(limit)
        .untilAsserted(
            () -> {
              assertThat(timesOfAnswers.keySet())
                  .allMatch(id -> latestGoodStart.getOrDefault(id, 0L) > now);
              assertThat(
                      readers.stream()
                          .filter(reader -> reader.latestItem <= now && reader.failure == null)
                          .count())
                  .as("silent streams")
                  .isZero();
            });
  }

  /** The longest time for which any pod gave no answer, since an instant. */
  Duration longestSilenceSince(long millis) {
    long longest = 0;
    for (NavigableSet<Long> times : timesOfAnswers.values()) {
      long previous = millis;
      for (long time : times.tailSet(millis)) {
        longest = Math.max(longest, time - previous);
        previous = time;
      }
    }
    return Duration.ofMillis(longest);
  }

  /** The longest wait for a pod's first answer once both it and the caller were connected again. */
  Duration slowestReturnSince(long millis) {
    long slowest = 0;
    for (Map.Entry<String, NavigableSet<Long>> pod : timesOfAnswers.entrySet()) {
      long back = Math.max(client.connectedAt(pod.getKey()), reconnections.latest());
      if (back > millis) {
        slowest = Math.max(slowest, pod.getValue().ceiling(back) - back);
      }
    }
    return Duration.ofMillis(slowest);
  }

  List<Throwable> failures() {
    return readers.stream().map(reader -> reader.failure).filter(Objects::nonNull).toList();
  }

  long items() {
    return readers.stream().mapToLong(reader -> reader.next.get()).sum();
  }

  @Override
  public void close() {
    timer.shutdownNow();
    readers.forEach(reader -> reader.subscription.join().cancel());
  }

  private void call(String hostId) {
    long start = System.currentTimeMillis();
    Future<?> unused =
        client
            .writeOnPod(hostId, 0)
            .thenRun(
                () -> {
                  timesOfAnswers.get(hostId).add(System.currentTimeMillis());
                  latestGoodStart.merge(hostId, start, Math::max);
                });
  }

  private static final class Reader implements Flow.Subscriber<Integer> {
    final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    final AtomicInteger next = new AtomicInteger();
    volatile long latestItem;
    volatile Throwable failure;

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription.complete(given);
      given.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(Integer item) {
      latestItem = System.currentTimeMillis();
      int expected = next.getAndIncrement();
      if (item != expected) {
        failure = new AssertionError("item " + item + " came in place of " + expected);
      }
    }

    @Override
    public void onError(Throwable error) {
      failure = error;
    }

    @Override
    public void onComplete() {
      failure = new AssertionError("an endless stream ended");
    }
  }
}
