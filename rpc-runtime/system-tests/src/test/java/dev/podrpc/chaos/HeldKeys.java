package dev.podrpc.chaos;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** 2,000 keys on each pod, and rivals that keep trying to create them on other pods. */
final class HeldKeys implements AutoCloseable {
  private static final int EACH = 2000;
  private static final Duration LEASE = Duration.ofSeconds(5);

  private final Fleet fleet;
  private final NumberedClient client;
  private final List<String> owners;
  private final List<String> pods;
  private final Set<String> taken = ConcurrentHashMap.newKeySet();
  private final AtomicInteger refusals = new AtomicInteger();
  private final ScheduledExecutorService rivals = Executors.newScheduledThreadPool(8);

  HeldKeys(Fleet fleet, RpcRuntime runtime) {
    this.fleet = fleet;
    client = new NumberedClient(runtime);
    owners = List.copyOf(fleet.hostIds());
    pods = new CopyOnWriteArrayList<>(owners);
  }

  /** Claims the keys and starts the rivals. Returns a line for the report. */
  String claim() throws InterruptedException, ExecutionException {
    List<Callable<Boolean>> claims = new ArrayList<>();
    for (int i = 0; i < EACH; i++) {
      for (String owner : owners) {
        String key = key(owner, i);
        claims.add(() -> client.claim(owner, key, System.nanoTime()));
      }
    }
    long start = System.nanoTime();
    ExecutorService threads = Executors.newFixedThreadPool(24);
    try {
      for (Future<Boolean> claimed : threads.invokeAll(claims)) {
        assertThat(claimed.get()).isTrue();
      }
    } finally {
      threads.shutdown();
    }
    for (int i = 0; i < 8; i++) {
      Future<?> unused = rivals.scheduleWithFixedDelay(this::tryToTakeAKey, 0, 200, MILLISECONDS);
    }
    return "%,d keys were claimed in %,d ms"
        .formatted(claims.size(), NANOSECONDS.toMillis(System.nanoTime() - start));
  }

  void addPod() {
    pods.add(fleet.addPod());
  }

  /** Lets the rivals fail some more, and checks that every key is where it was. */
  void assertNoneMoved(String when) {
    int before = refusals.get();
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> refusals.get() > before + 20 || !taken.isEmpty());
    assertThat(taken).as("keys that rivals took when %s", when).isEmpty();
    for (String owner : owners) {
      assertThat(client.keysOf(owner).stream().filter(key -> key.startsWith(owner)).count())
          .as("the keys of %s when %s", owner, when)
          .isEqualTo(EACH);
    }
  }

  /** Kills the first pod, while the other pods' keys are called. Returns a line for the report. */
  String killAnOwner() throws InterruptedException {
    rivals.shutdown();
    assertThat(rivals.awaitTermination(10, SECONDS)).isTrue();
    String victim = owners.get(0);
    assertThat(client.ownerOf(key(victim, 0))).isEqualTo(victim);

    long killedAt = System.nanoTime();
    fleet.killPod(0);
    CompletableFuture<Duration> created =
        CompletableFuture.supplyAsync(
            () -> {
              // The caller remembers the dead owner of the first key.
              for (int i = 0; i < EACH; i += EACH / 10) {
                assertThat(create(key(victim, i))).isNotEqualTo(victim);
              }
              return Duration.ofNanos(System.nanoTime() - killedAt);
            });
    long slowest = 0;
    for (int i = 0; !created.isDone(); i++, Thread.sleep(5)) {
      String owner = owners.get(1 + i % 2);
      long start = System.nanoTime();
      assertThat(client.ownerOf(key(owner, i % EACH))).isEqualTo(owner);
      slowest = Math.max(slowest, NANOSECONDS.toMillis(System.nanoTime() - start));
    }

    assertThat(created.join())
        .as("the time until the keys were created")
        .isBetween(LEASE, LEASE.plusSeconds(2));
    assertThat(slowest).as("the slowest call for another key, in ms").isLessThan(1000);
    return "a killed pod's keys were created again after %,d ms; the slowest call for another key took %,d ms; rivals had been refused %,d times"
        .formatted(created.join().toMillis(), slowest, refusals.get());
  }

  @Override
  public void close() {
    rivals.shutdownNow();
  }

  /**
   * Calls until a pod answers. One call is not enough: the lease is longer than its timeout, and it
   * is lost if it reaches the dead pod's queue before the broker has deleted that.
   */
  private String create(String key) {
    return await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(10))
        .ignoreExceptionsInstanceOf(RpcException.class)
        .until(() -> client.ownerOf(key), Objects::nonNull);
  }

  private void tryToTakeAKey() {
    Random random = ThreadLocalRandom.current();
    String owner = owners.get(random.nextInt(owners.size()));
    String key = key(owner, random.nextInt(EACH));
    String rival = pods.get(random.nextInt(pods.size()));
    try {
      // In place of the owner, a caller is the rival, with a method that creates the key.
      if (rival.equals(owner)
          ? !client.ownerOf(key).equals(owner)
          : client.claim(rival, key, System.nanoTime())) {
        taken.add(key);
      } else {
        refusals.incrementAndGet();
      }
    } catch (RpcException e) {
      // The rival or the owner is reconnecting.
    }
  }

  private static String key(String owner, int index) {
    return owner + "/" + index;
  }
}
