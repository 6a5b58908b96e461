package dev.podrpc.guarantee;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every {@link Kind} of call at once, in each {@link Situation}, on default options. */
@org.junit.jupiter.api.Tag("slow")
@EnabledIfSystemProperty(named = RabbitCluster.SBIN, matches = ".+")
class GuaranteeTest {
  @TempDir private static Path home;
  private static RabbitCluster cluster;

  @RegisterExtension final Rig rig = new Rig(() -> cluster.node(cluster.nodes().size() - 1).uri());

  @BeforeAll
  static void startBroker() {
    cluster = new RabbitCluster(home, 1);
  }

  @AfterAll
  static void stopBroker() {
    cluster.close();
  }

  @ParameterizedTest
  @EnumSource
  void theGuaranteesHold(
      Situation situation, @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
      throws Exception {
    if (situation == Situation.LOST_NODE) {
      cluster.close();
      cluster = new RabbitCluster(Files.createDirectory(home.resolve("three")), 3);
    }
    Pods pods = rig.own(new Pods(cluster.nodes(), directory));
    pods.start();
    pods.start();
    RpcRuntime caller = newCaller();
    everyKindWorks(caller, pods, situation + " before");

    Traffic traffic = new Traffic(new KindsClient(caller), new KindsEventsPublisher(caller), pods);
    List<Traffic.Call> calls;
    try {
      Thread.sleep(1000);
      situation.happen(pods, traffic, new KindsClient(newCaller()));
    } finally {
      calls = traffic.stop();
    }

    everyKindWorks(newCaller(), pods, situation + " after");
    assertThat(calls)
        .as("every call ends by its deadline, with its own answer or a typed error")
        .allMatch(call -> call.kind().isStream() || call.nanos() < SECONDS.toNanos(4))
        .allMatch(
            call -> call.id().equals(call.answer()) || call.failure() instanceof RpcException);
    assertThat(calls)
        .as("calls that failed, although the table says that they do not")
        .filteredOn(
            call ->
                call.failure() != null
                    && !situation.mayFail(call.kind(), call.idempotent())
                    && !traffic.isExcused(call))
        .isEmpty();
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> checkRuns(situation, calls, pods.runs()));
    assertThat(pods.logs()).doesNotContain("OutOfMemoryError");
    countEvents(situation, calls, pods.runs());
  }

  private RpcRuntime newCaller() {
    return rig.runtime("kinds-caller");
  }

  private static void everyKindWorks(RpcRuntime caller, Pods pods, String when) {
    assertThat(
            Traffic.round(
                new KindsClient(caller).withTimeout(Duration.ofSeconds(20)),
                new KindsEventsPublisher(caller),
                pods,
                "" + when.hashCode(),
                task -> new Thread(task).start()))
        .map(CompletableFuture::join)
        .as(when)
        .allMatch(call -> call.failure() == null);
  }

  private static void checkRuns(
      Situation situation, List<Traffic.Call> calls, Map<String, Long> runs) {
    assertThat(calls)
        .as("calls that are not idempotent, and ran twice")
        .filteredOn(call -> !call.idempotent() && runs.getOrDefault(call.id(), 0L) > 1)
        .isEmpty();
    assertThat(calls)
        .as("calls that were refused, and ran")
        .filteredOn(
            call ->
                !call.idempotent()
                    && runs.containsKey(call.id())
                    && String.valueOf(call.failure()).contains("OVERLOADED"))
        .isEmpty();
    assertThat(calls)
        .as("calls that succeeded, and never ran")
        .filteredOn(call -> call.kind() != Kind.EVENT)
        .filteredOn(call -> call.failure() == null && !runs.containsKey(call.id()))
        .filteredOn(call -> !(call.kind().isStored() && !call.idempotent() && situation.mayDrop()))
        .isEmpty();
    assertThat(runsOfConfirmedEvents(calls))
        .isNotEmpty()
        .as("confirmed events that a subscription never handled")
        .filteredOn(run -> !runs.containsKey(run))
        .isEmpty();
  }

  private static void countEvents(
      Situation situation, List<Traffic.Call> calls, Map<String, Long> runs) {
    List<String> due = runsOfConfirmedEvents(calls);
    List<String> repeated = due.stream().filter(run -> runs.getOrDefault(run, 0L) > 1).toList();
    System.out.printf(
        "%s: %d confirmed events reached both queues, and %d were handled again%n",
        situation, due.size() / 2, repeated.size());
    if (situation == Situation.ROLLING_RESTART) {
      assertThat(repeated).as("events that were handled again after a clean close").isEmpty();
    }
  }

  private static List<String> runsOfConfirmedEvents(List<Traffic.Call> calls) {
    return calls.stream()
        .filter(call -> call.kind() == Kind.EVENT && call.failure() == null)
        .flatMap(call -> KindsEvents.runsOf(call.id()).stream())
        .toList();
  }
}
