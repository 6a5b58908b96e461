package dev.podrpc.system;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.rig.Child;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Processes that are stopped with SIGSTOP, as a long garbage collection or a frozen node stops
 * them.
 */
@EnabledIf(LabTest.ON_RABBITMQ)
@Tag("slow")
class FrozenProcessTest extends LabTest {
  @TempDir Path directory;

  /**
   * In 4 s the pod wakes with its connection. In 20 s the broker drops it for its missed
   * heartbeats.
   */
  @ParameterizedTest
  @ValueSource(ints = {4, 20})
  void oneFrozenPodOfThreeLeavesTheSharedBreakerClosed(int seconds) throws InterruptedException {
    pod("a", text -> text);
    pod("b", text -> text);
    Child frozen = startPod();
    LabClient lab = client();
    AtomicBoolean calling = new AtomicBoolean(true);
    AtomicInteger answeredByFrozen = new AtomicInteger();
    AtomicInteger timeouts = new AtomicInteger();
    List<CompletableFuture<Boolean>> callers =
        many(
            16,
            i ->
                inBackground(
                    () -> {
                      while (calling.get()) {
                        try {
                          answeredByFrozen.addAndGet(lab.echo("who").equals("frozen") ? 1 : 0);
                        } catch (RpcTimeoutException e) {
                          timeouts.incrementAndGet();
                        }
                      }
                      return true;
                    }));
    eventually().until(() -> answeredByFrozen.get() > 100);

    frozen.signal("STOP");
    Thread.sleep(seconds * 1000L);
    answeredByFrozen.set(0);
    frozen.signal("CONT");

    eventually().until(() -> answeredByFrozen.get() > 100);
    calling.set(false);
    callers.forEach(CompletableFuture::join);
    assertThat(timeouts).hasValueGreaterThanOrEqualTo(16);
    assertThat(openings()).isZero();
  }

  @Test
  void aPodThatWakesDoesNotStartTheRequestsThatExpiredMeanwhile() throws InterruptedException {
    Child frozen = startPod();
    LabClient lab = client();
    long before = System.nanoTime();
    lab.work("note first");
    long firstTrip = System.nanoTime() - before;

    frozen.signal("STOP");
    assertThat(many(4, i -> lab.workLater("note late")))
        .allMatch(call -> failureOf(call) instanceof RpcTimeoutException);
    // The documented limit: a pod knows a deadline to within the trip that showed it the skew.
    NANOSECONDS.sleep(firstTrip);
    frozen.signal("CONT");

    eventually().until(() -> count("podrpc.client.stray.replies") == 4);
    assertThat(frozen.output()).contains("Ran note first").doesNotContain("Ran note late");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 20})
  void aCallerThatWasPausedBlamesNoTarget(int seconds) throws InterruptedException {
    pod(
        "a",
        text -> text.equals("hold") ? gate.pass(text) : text,
        options -> options.closeTimeout(SHORT));
    Child caller =
        rig.own(
            Child.java(
                PausedCaller.class,
                "128m",
                Map.of("AMQP_URI", rig.uri()),
                directory.resolve("log")));
    gate.awaitArrivals(16);

    caller.signal("STOP");
    Thread.sleep(seconds * 1000L);
    caller.signal("CONT");

    assertThat(caller.awaitSuccess()).contains("{lab.request=CLOSED}");
  }

  private Child startPod() {
    rig.peer().declare(Lab.QUEUE);
    return rig.own(
            Child.java(
                LabPod.class,
                "128m",
                Map.of("AMQP_URI", rig.uri()),
                directory.resolve("log"),
                "frozen"))
        .awaitOutput("Serving");
  }

  /** Makes 16 calls that get no answer, and prints its breakers when they have ended. */
  static final class PausedCaller {
    private PausedCaller() {}

    public static void main(String[] arguments) {
      try (RpcRuntime runtime =
          RpcRuntime.builder("paused").uri(System.getenv("AMQP_URI")).build()) {
        LabClient lab = new LabClient(runtime);
        many(16, i -> inBackground(() -> catchThrowable(() -> lab.work("hold"))))
            .forEach(CompletableFuture::join);
        System.out.println(runtime.health().breakers());
      }
    }
  }
}
