package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Delivery;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.rig.Child;
import dev.podrpc.rig.Peer;
import dev.podrpc.testing.BrokerLink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pods that have more work than they can do, or whose handlers hang. */
class OverloadTest extends LabTest {
  private static final Duration HALF_A_SECOND = Duration.ofMillis(500);

  @Test
  void aBurstThatCanFinishWithinItsTimeoutsIsNeverRefused() {
    pod("a", taking(Duration.ofMillis(300)));
    LabClient lab = client();
    lab.work("first");

    List<CompletableFuture<String>> burst = many(5 * 64, i -> lab.workLater("x"));

    assertThat(burst.stream().map(CompletableFuture::join)).containsOnly("x");
    assertThat(meters.get("podrpc.server.queued").tag("method", "workLater").timer().count())
        .isEqualTo(5 * 64);
  }

  @Test
  void aRequestThatCannotFinishInTimeIsRefusedAndAnyFallbackMayAnswer() {
    Pod pod =
        pod(
            "a",
            text ->
                text.equals("first")
                    ? taking(Duration.ofMillis(1500)).apply(text)
                    : gate.holdSome(text),
            options -> options.handlers(1));
    LabClient lab = client();
    lab.withTimeout(LONG).work("first");
    CompletableFuture<String> held = lab.withTimeout(LONG).workLater("hold");
    gate.awaitArrivals(1);
    LabClient orElse =
        lab.withFallback(
            new LabClient.Fallback() {
              @Override
              public String work(RpcException failure, String text) {
                return ((RpcStatusException) failure).reason();
              }
            });

    assertThat(orElse.work("late")).isEqualTo("OVERLOADED");

    assertThat(meters.get("podrpc.server.handlers.active").tag("queue", Lab.QUEUE).gauge().value())
        .isOne();
    gate.close();
    assertThat(held.join()).isEqualTo("hold");
    assertThat(pod.runs()).containsExactly("first", "hold");
    assertThat(count("podrpc.server.refusals", "reason", "OVERLOADED")).isOne();
  }

  /** How much succeeds is the subject of the overload benchmark. */
  @Test
  @EnabledIf(ON_RABBITMQ)
  void sustainedOverloadIsShedWithTheBreakerClosedAndNothingStartsAfterItsDeadline() {
    Set<String> timedOut = ConcurrentHashMap.newKeySet();
    List<String> startedLate = new CopyOnWriteArrayList<>();
    pod(
        "a",
        text ->
            timedOut.contains(text)
                ? "" + startedLate.add(text)
                : taking(HALF_A_SECOND).apply(text));
    LabClient lab = client();
    List<CompletableFuture<String>> endings = new ArrayList<>();

    for (int i = 0; i < 5000; i++) {
      String text = "call " + i;
      endings.add(
          lab.workLater(text)
              .handle(
                  (result, failure) -> {
                    if (failure instanceof RpcTimeoutException) {
                      timedOut.add(text);
                    }
                    return failure == null
                        ? "success"
                        : failure.getMessage().replaceAll(".*(OVERLOADED|no reply).*", "$1");
                  }));
      LockSupport.parkNanos(1_500_000);
    }

    assertThat(endings.stream().map(CompletableFuture::join).distinct())
        .contains("success", "OVERLOADED")
        .isSubsetOf("success", "OVERLOADED", "no reply");
    assertThat(startedLate).isEmpty();
    assertThat(openings()).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {-2000, -600_000, 2000})
  void aCallerWhoseClockIsWrongLosesNoTime(long skewMillis) {
    Peer peer = rig.peer();
    Peer.Requests nested = peer.listen(Lab.podQueue("inner"));
    LabClient lab = client().withTimeout(LONG);
    pod("a", text -> lab.session("inner", text));

    peer.send(
        Lab.QUEUE,
        work("x"),
        Map.of(
            "podrpc-timeout-ms",
            3000,
            "podrpc-sent-at-ms",
            System.currentTimeMillis() + skewMillis));

    Delivery inherited = nested.next();
    peer.reply(inherited, OK);
    assertThat((Long) inherited.getProperties().getHeaders().get("podrpc-timeout-ms"))
        .isBetween(2000L, 3001L);
  }

  @Test
  void aPodWhoseHandlersAllHangLeavesTheSharedQueueSaysWhyAndComesBack() {
    Pod stuck = pod("stuck", gate::pass);
    pod("idle", text -> text);
    LabClient lab = client();
    List<CompletableFuture<String>> first = many(200, i -> lab.workLater("x"));
    gate.awaitArrivals(64);

    eventually().until(() -> !stuck.runtime().health().consumers().get(Lab.QUEUE));

    assertThat(first).allMatch(CompletableFuture::isDone);
    assertThat(stuck.runtime().health().problems())
        .singleElement()
        .asString()
        .contains(Lab.QUEUE, "all 64", "stuck");
    assertThat(many(50, i -> lab.work("y"))).containsOnly("y");
    gate.close();
    eventually()
        .until(
            () ->
                stuck.runtime().health().ready()
                    && stuck.runtime().health().consumers().get(Lab.QUEUE));
  }

  @Test
  void aPodGivesUpOnRequestsWithNoDeadlineWhoseFuturesNeverComplete() {
    rig.serve(
        rig.runtime("lab", options -> options.giveUpAfter(HALF_A_SECOND).meterRegistry(meters)),
        ServingTest_PromisingServer.bind(
            keep -> keep ? CompletableFuture.completedFuture(1) : new CompletableFuture<>()));
    Peer go = rig.peer();
    byte[] request = "{\"uri\":\"/Promising/promise\",\"method\":\"POST\"}".getBytes(UTF_8);

    List<Peer.Requests> replies = many(80, i -> go.send(Lab.QUEUE, request, Map.of()));

    assertThat(replies.stream().map(each -> Peer.json(each.next()).at("/data/reason").asString()))
        .containsOnly("GAVE_UP");
    assertThat(new ServingTest_PromisingClient(caller()).promise(true).join()).isOne();
    assertThat(count("podrpc.server.refusals", "reason", "GAVE_UP")).isEqualTo(80);
  }

  @Test
  @Tag("slow")
  void largeCallsOverAStalledLinkAreRefusedBeforeTheHeapIsFull(@TempDir Path directory) {
    rig.peer().declare(Lab.QUEUE);

    String output =
        rig.own(
                Child.java(
                    StalledCaller.class,
                    "256m",
                    Map.of("AMQP_URI", rig.uri()),
                    directory.resolve("log")))
            .awaitSuccess();

    assertThat(output)
        .contains("TooManyCallsException", "bytes (maxBufferedBytes)")
        .doesNotContain("OutOfMemoryError");
  }

  @Test
  void aPodHoldsNoMoreLargeRequestsThanItsMemoryLimitAndRefusesNoneWhileItMakesProgress() {
    AtomicInteger held = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    pod(
        "a",
        text -> {
          most.accumulateAndGet(held.incrementAndGet(), Math::max);
          var unused = taking(Duration.ofMillis(20)).apply(text);
          return "" + held.decrementAndGet();
        },
        options -> options.maxBufferedBytes(350_000));
    LabClient lab = client().withTimeout(LONG);

    many(30, i -> lab.workLater("x".repeat(100_000))).forEach(CompletableFuture::join);

    assertThat(most).hasValueBetween(1, 3);
  }

  /** Makes 1 MB calls, each with its own argument, until one fails. */
  static final class StalledCaller {
    private StalledCaller() {}

    public static void main(String[] arguments) {
      BrokerLink link = BrokerLink.to(System.getenv("AMQP_URI"));
      RpcRuntime runtime = RpcRuntime.builder("stalled").uri(link.uri()).build();
      eventually().until(() -> runtime.health().ready());
      link.stall();
      LabClient lab = new LabClient(runtime).withTimeout(Duration.ofHours(1));
      for (int i = 0; i < 1000; i++) {
        CompletableFuture<String> call = lab.workLater("x".repeat(1 << 20));
        if (call.isDone()) {
          System.out.println(failureOf(call));
        }
      }
    }
  }
}
