package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Delivery;
import dev.podrpc.BreakerState;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcHealth;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTarget;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.rig.Peer;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HealthTest extends LabTest {
  private static final String HEALTH = "{\"uri\":\"/v1/health\",\"method\":\"GET\"}";

  private final AtomicBoolean well = new AtomicBoolean(true);

  private static RpcRuntime.Builder quick(RpcRuntime.Builder options) {
    return options.healthInterval(Duration.ofMillis(20)).healthTimeout(Duration.ofMillis(400));
  }

  private Pod checkedPod(String hostId) {
    Pod pod = pod(hostId, text -> text, HealthTest::quick);
    pod.runtime().addHealthCheck("inference", well::get);
    return pod;
  }

  @Test
  void aDegradedPodLeavesTheSharedQueueUntilItIsWellAndKeepsItsOwn() {
    Pod pod = checkedPod("a");
    pod("b");
    LabClient lab = client();
    Peer peer = rig.peer();
    assertThat(peer.call(Lab.podQueue("a"), HEALTH).at("/data/status").asString())
        .isEqualTo("healthy");

    well.set(false);
    eventually().until(() -> !pod.runtime().health().consumers().get(Lab.QUEUE));
    many(10, i -> lab.work("shared"));
    lab.session("a", "own");

    assertThat(pod.runs()).containsExactly("own");
    assertThat(pod.runtime().health().problems())
        .containsExactly("the health check \"inference\" fails");
    JsonNode report = peer.call(Lab.podQueue("a"), HEALTH);
    assertThat(report.get("status_code").asInt()).isEqualTo(503);
    assertThat(report.at("/data/checks")).hasToString("{\"inference\":false}");

    well.set(true);
    eventually().until(() -> lab.work("shared") != null && pod.runs().contains("shared"));
    assertThat(pod.runtime().health().ready()).isTrue();
  }

  @Test
  void aCheckThatHangsOrThrowsFailsAndHarmsNoOther() {
    RpcRuntime runtime = rig.runtime("lab", HealthTest::quick);
    Semaphore deaf = new Semaphore(0);
    AtomicInteger started = new AtomicInteger();

    runtime.addHealthCheck(
        "hangs",
        () -> {
          started.incrementAndGet();
          deaf.acquireUninterruptibly();
          deaf.release();
          return true;
        });
    runtime.addHealthCheck(
        "throws",
        () -> {
          throw new IOException("no GPU");
        });
    runtime.addHealthCheck("passes", () -> true);

    assertThat(runtime.health().checks())
        .isEqualTo(Map.of("hangs", false, "throws", false, "passes", true));
    assertThat(started).hasValue(1);
    deaf.release();
    eventually().until(() -> runtime.health().checks().get("hangs"));
  }

  @Test
  void aWatchOpensAPodsBreakerBeforeAnyCallHasFailed() {
    checkedPod("a");
    RpcRuntime caller = caller(HealthTest::quick);
    LabClient lab = new LabClient(caller);
    caller.watchHealth(RpcTarget.pod(Lab.class, "a"));

    well.set(false);
    eventually().until(() -> state(caller, Lab.podQueue("a")) == BreakerState.OPEN);
    assertThatThrownBy(() -> lab.session("a", "x"))
        .isInstanceOf(CircuitOpenException.class)
        .hasMessageContaining("degraded");

    well.set(true);
    eventually().until(() -> state(caller, Lab.podQueue("a")) == BreakerState.HALF_OPEN);
    assertThat(lab.session("a", "probe")).isEqualTo("a:probe");
    assertThat(count("lab_caller.circuitbreaker.rejected")).isEqualTo(1);
  }

  @Test
  void aSharedQueueOpensOnlyAfterThreeBadChecksInARow() {
    Peer peer = rig.peer();
    Peer.Requests checks = peer.listen(Lab.QUEUE);
    RpcRuntime caller = caller(options -> quick(options).healthTimeout(LONG));
    RpcHealth.Watch watch = caller.watchHealth(RpcTarget.shared(Lab.class));

    for (int status : new int[] {503, 503, 404, 503, 503}) {
      peer.reply(checks.next(), "{\"status_code\":" + status + "}");
    }
    Delivery third = checks.next();
    assertThat(count("lab_caller.circuitbreaker.state.transitions")).isZero();
    peer.reply(third, "{\"status_code\":503}");

    eventually().until(() -> state(caller, Lab.QUEUE) == BreakerState.OPEN);
    watch.close();
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(BreakerState.HALF_OPEN);
  }

  @Test
  void aSharedQueueThatNoWellPodServesOpens() {
    checkedPod("a");
    RpcRuntime caller = caller(options -> quick(options).healthTimeout(SHORT));
    caller.watchHealth(RpcTarget.shared(Lab.class));

    well.set(false);

    eventually()
        .untilAsserted(() -> assertThat(state(caller, Lab.QUEUE)).isEqualTo(BreakerState.OPEN));
  }

  @Test
  void theWatchOfAPodThatIsLongGoneEnds() {
    RpcRuntime caller = caller(HealthTest::quick);
    caller.watchHealth(RpcTarget.pod(Lab.class, "gone"));
    eventually().until(() -> state(caller, Lab.podQueue("gone")) == BreakerState.OPEN);

    eventually()
        .untilAsserted(
            () -> {
              clock.advance(Duration.ofMinutes(11));
              assertThat(caller.health().breakers()).isEmpty();
            });
  }

  @Test
  void anOpenBreakerLeavesACallerReadyUnlessItsTargetIsCritical() {
    RpcRuntime caller = caller(options -> options.criticalTarget(Lab.QUEUE));
    LabClient lab = new LabClient(caller);

    fails(5, TargetUnavailableException.class, () -> lab.ping("gone"));
    assertThat(caller.health().ready()).isTrue();
    fails(5, TargetUnavailableException.class, () -> lab.work("x"));
    assertThat(caller.health())
        .hasToString("not ready: the breaker of the critical target lab.request is open");
    assertThat(caller.health().live()).isTrue();

    clock.advance(COOLDOWN);
    assertThat(caller.health().ready()).isTrue();
  }
}
