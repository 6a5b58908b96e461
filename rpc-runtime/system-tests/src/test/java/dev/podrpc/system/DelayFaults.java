package dev.podrpc.system;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.MDC;

/** Stores 5,000 delayed requests, strikes a fault while they fall due, and checks what ran. */
abstract class DelayFaults extends LabTest {
  private static final int REQUESTS = 5000;
  private static final Duration UNTIL_FIRST = Duration.ofSeconds(10);
  private static final int SPREAD_MILLIS = 5000;

  private final Map<String, Long> dueAt = new ConcurrentHashMap<>();
  private final Map<String, Integer> runs = new ConcurrentHashMap<>();
  private final Set<String> early = ConcurrentHashMap.newKeySet();

  /** Half of the requests are idempotent. Two pods serve them, so that copies can go to both. */
  void requestsKeepTheirPromiseThrough(
      String name, Runnable fault, boolean quorum, String... uris) {
    Logs logs = rig.own(new Logs());
    many(2, i -> pod("p" + i, this::run, options -> options.uri(uris).quorumQueues(quorum)));
    LabClient lab = new LabClient(caller(options -> options.uri(uris)));
    // This makes the claim log now. RabbitMQ can break a stream that it made just before a crash.
    send(lab, -1, System.nanoTime());
    store(lab);
    eventually().until(() -> runs.size() > REQUESTS / 5);
    int runsBefore = runs.size();

    fault.run();

    long ended = System.nanoTime();
    eventually()
        .pollInterval(Duration.ofMillis(200))
        .atMost(Duration.ofMinutes(4))
        .untilAsserted(
            () -> {
              assertThat(neverRan("idempotent ").size())
                  .as("idempotent requests that did not run")
                  .isZero();
              assertThat(neverRan("once ").stream().filter(text -> !wasLogged(logs, text)).count())
                  .as("other requests that neither ran nor were logged")
                  .isZero();
            });
    assertThat(runsBefore).as("requests that ran before the fault").isLessThan(REQUESTS);
    assertThat(early).isEmpty();
    assertThat(ranTwice("once ")).isZero();
    assertThat(count("podrpc.server.refusals")).isGreaterThanOrEqualTo(neverRan("once ").size());
    System.out.printf(
        "%s: %d idempotent ran twice, %d others dropped, %.0f duplicates stopped, done %d s after%n",
        name,
        ranTwice("idempotent "),
        neverRan("once ").size(),
        count("podrpc.server.refusals", "reason", "DUPLICATE"),
        NANOSECONDS.toSeconds(System.nanoTime() - ended));
  }

  private void store(LabClient lab) {
    long first = System.nanoTime() + UNTIL_FIRST.toNanos();
    int threads = 50;
    many(
            threads,
            thread ->
                inBackground(
                    () -> many(REQUESTS / threads, i -> send(lab, i * threads + thread, first))))
        .forEach(CompletableFuture::join);
  }

  private String send(LabClient lab, int number, long first) {
    String text = (number % 2 == 0 ? "idempotent " : "once ") + number;
    long due = first + MILLISECONDS.toNanos((long) number * SPREAD_MILLIS / REQUESTS);
    dueAt.put(text, due);
    MDC.put("request_id", text);
    LabClient.Delayed later =
        lab.withTimeout(LONG).after(Duration.ofNanos(Math.max(1, due - System.nanoTime())));
    if (number % 2 == 0) {
      later.echo(text);
    } else {
      later.work(text);
    }
    return text;
  }

  private String run(String text) {
    if (System.nanoTime() - dueAt.get(text) < 0) {
      early.add(text);
    }
    runs.merge(text, 1, Integer::sum);
    return text;
  }

  private List<String> neverRan(String kind) {
    return dueAt.keySet().stream()
        .filter(text -> text.startsWith(kind) && !runs.containsKey(text))
        .toList();
  }

  private long ranTwice(String kind) {
    return runs.entrySet().stream()
        .filter(run -> run.getKey().startsWith(kind) && run.getValue() > 1)
        .count();
  }

  private static boolean wasLogged(Logs logs, String text) {
    String quoted = '"' + text + '"';
    return logs.lines().stream().anyMatch(line -> line.contains(quoted));
  }
}
