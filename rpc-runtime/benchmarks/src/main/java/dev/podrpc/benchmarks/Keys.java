package dev.podrpc.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSessions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.HdrHistogram.Histogram;

/** What routing by session key costs, and how that grows with the number of keys. */
final class Keys {
  private static final String ROOM = "lobby";

  private final Plan plan;
  private final Results results;

  Keys(Plan plan, Results results) {
    this.plan = plan;
    this.results = results;
  }

  void measure() throws Exception {
    try (RpcRuntime pod = Podrpc.builder(plan.uri()).hostId("pod").build();
        RpcRuntime caller = Podrpc.builder(plan.uri()).build()) {
      pod.serve(RoomsServer.bind(new Rooms.Service()));
      RpcSessions rooms = pod.sessions(Rooms.class);
      RoomsClient client = new RoomsClient(caller);
      Contender.check(rooms.claim(ROOM));
      knownOwner(client);
      // Claiming 10,000 keys takes half a minute, so that is done only once.
      for (int count : plan.isQuick() ? List.of(50) : List.of(1000, 1000, 1000, 10_000)) {
        lifeOfAnOwner(client, rooms, count);
      }
    }
  }

  private void knownOwner(RoomsClient client) throws Exception {
    Load.Action byHostId = () -> check(client.byHostId("pod", ROOM, Contender.NOTE));
    Load.Action byKey = () -> check(client.byKey(ROOM, Contender.NOTE));
    RoundTrips.warmUp(
        () -> {
          byHostId.run();
          byKey.run();
        },
        plan.warmUp().dividedBy(2));
    int calls = plan.isQuick() ? 10 : 1000;
    for (int run = 0; run < plan.runs(); run++) {
      Histogram ofHostId = new Histogram(3);
      Histogram ofKey = new Histogram(3);
      for (int i = 0; i < calls; i++) {
        ofHostId.recordValue(nanosOf(byHostId));
        ofKey.recordValue(nanosOf(byKey));
      }
      results.add("p50 of a per-pod call, µs", "By host id", Load.micros(ofHostId, 50));
      results.add(
          "p50 of a per-pod call, µs", "By a key whose owner is known", Load.micros(ofKey, 50));
    }
  }

  /** Another pod claims so many keys, is called, and is killed. */
  private void lifeOfAnOwner(RoomsClient client, RpcSessions rival, int count) throws Exception {
    String subject = Results.figure(count) + " keys";
    String prefix = UUID.randomUUID() + "/";
    long memory = BrokerProcess.liveBytes();
    Process owner = startOwner(prefix, count);
    try {
      String rate =
          requireNonNull(owner.inputReader(UTF_8).readLine(), "the keys' owner has failed");
      results.add("Claims/s, 8 threads", subject, Double.parseDouble(rate));
      results.add(
          "The broker's memory for the keys, KB",
          subject,
          (BrokerProcess.liveBytes() - memory) / 1e3);

      Histogram first = new Histogram(3);
      for (int i = 0; i < Math.min(count, 500); i++) {
        String key = prefix + i;
        first.recordValue(nanosOf(() -> check(client.byKey(key, Contender.NOTE))));
      }
      results.add("p50 of the first call for a key, µs", subject, Load.micros(first, 50));
    } finally {
      owner.destroyForcibly();
    }
    long killedAt = System.nanoTime();
    for (String key : List.of(prefix + 0, prefix + (count - 1))) {
      while (!rival.claim(key)) {
        Contender.check(System.nanoTime() - killedAt < SECONDS.toNanos(60));
        Thread.sleep(20);
      }
    }
    results.add(
        "Time until a killed pod's keys are free, ms",
        subject,
        (System.nanoTime() - killedAt) / 1e6);
  }

  private Process startOwner(String prefix, int count) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
            "-cp",
            System.getProperty("java.class.path"),
            KeyOwner.class.getName(),
            prefix,
            String.valueOf(count),
            Duration.ofSeconds(plan.isQuick() ? 1 : 5).toString())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private static long nanosOf(Load.Action call) throws Exception {
    long start = System.nanoTime();
    call.run();
    return System.nanoTime() - start;
  }

  private static void check(Note answer) {
    Contender.check(answer.id().equals(Contender.NOTE.id()));
  }
}
