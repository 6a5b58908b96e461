package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.podrpc.Internals;
import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a pod that closes, or is lost, leaves for the others. */
class RestartTest extends LabTest {
  private static final Duration WORK = Duration.ofMillis(30);

  private static RpcRuntime.Builder limited(RpcRuntime.Builder options) {
    return options.method("Lab.work", MethodPolicy.builder().maxConcurrency(2).build());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 200})
  void storedJobsOfALimitedMethodAllRunOnceWhenTheirPodIsReplaced(int delayMillis) {
    assumeTrue(delayMillis == 0 || Rig.isRabbitMq(), "the embedded broker cannot delay requests");
    Pod old = pod("old", gate::pass, options -> limited(options).closeTimeout(LONG));
    LabClient.Delayed later = client().withTimeout(LONG).after(Duration.ofMillis(delayMillis));
    List<String> jobs = many(120, i -> "job " + i);
    jobs.forEach(later::work);
    gate.awaitArrivals(2);
    eventually()
        .until(
            () ->
                Internals.queuesInUse(old.runtime()).stream()
                    .anyMatch(name -> name.endsWith("POST-v1-work")));

    CompletableFuture<?> closing = CompletableFuture.runAsync(old.runtime()::close, NEW_THREAD);
    eventually().until(() -> !old.runtime().health().consumers().getOrDefault(Lab.QUEUE, false));
    gate.close();
    closing.join();
    Pod fresh =
        pod("new", text -> text); // It has no limit, and still finds the method's side queue.

    eventually().until(() -> fresh.runs().size() >= 118);
    assertThat(old.runs()).hasSize(2);
    assertThat(Stream.concat(old.runs().stream(), fresh.runs().stream()))
        .containsExactlyInAnyOrderElementsOf(jobs);
  }

  @Test
  void aClosingPodStartsNothingNewAndGivesTheRestBack() {
    Pod old = pod("old", gate::pass, options -> options.closeTimeout(LONG));
    LabClient lab = client().withTimeout(LONG);
    List<CompletableFuture<String>> calls = many(80, i -> lab.workLater("call " + i));
    gate.awaitArrivals(64);

    CompletableFuture<?> closing = CompletableFuture.runAsync(old.runtime()::close, NEW_THREAD);
    eventually().until(() -> !old.runtime().health().consumers().get(Lab.QUEUE));
    Pod fresh = pod("new", text -> text);
    eventually().until(() -> fresh.runs().size() == 16);
    gate.close();
    closing.join();

    assertThat(calls).map(CompletableFuture::join).isEqualTo(many(80, i -> "call " + i));
    assertThat(old.runs()).hasSize(64);
  }

  @Test
  void largeRequestsThatWaitForMemorySurviveARestart() {
    UnaryOperator<RpcRuntime.Builder> small =
        options -> options.maxBufferedBytes(1 << 20).closeTimeout(LONG);
    UnaryOperator<String> work = text -> taking(WORK).apply(text.strip());
    Pod old = pod("old", work, small);
    LabClient lab = client().withTimeout(LONG);
    List<CompletableFuture<String>> calls = many(120, i -> lab.workLater(i + " ".repeat(120_000)));
    eventually().until(() -> old.runs().size() > 10);

    pod("new", work, small);
    old.runtime().close();

    assertThat(calls).map(CompletableFuture::join).isEqualTo(many(120, String::valueOf));
  }

  @Test
  void closingLetsTheStreamsOfTheSharedQueueFinish() {
    RpcRuntime pod = rig.runtime("feed", options -> options.hostId("a").closeTimeout(LONG));
    RpcServer server =
        rig.serve(
            pod,
            FeedServer.bind(
                new FeedService(name -> Stream.of("first", "hold").map(gate::holdSome))));
    Iterator<String> lines = new FeedClient(caller()).lines("x").iterator();
    lines.next();
    server.drain();
    eventually().until(server::isDrained);

    CompletableFuture<?> closing = CompletableFuture.runAsync(pod::close, NEW_THREAD);
    eventually().during(Duration.ofMillis(1200)).until(() -> !closing.isDone());
    gate.close();

    assertThat(lines).toIterable().containsExactly("hold");
    closing.join();
  }

  @Test
  void aCleanCloseIsNotCountedAgainstARequest() {
    LabClient lab = client();
    for (int closed = 0; closed < 3; closed++) {
      Pod pod =
          pod("pod" + closed, gate::pass, options -> options.closeTimeout(Duration.ofMillis(1500)));
      if (closed == 0) {
        lab.after(Duration.ZERO).echo("long job");
      }
      gate.awaitArrivals(closed + 1);
      pod.runtime().close();
    }

    Pod last = pod("last", text -> text);

    eventually().untilAsserted(() -> assertThat(last.runs()).containsOnly("long job"));
  }

  @Test
  void callsThatWereLostWithTwoPodsAreBackInTimeForAThird() {
    List<BrokerLink> links = List.of(rig.link(), rig.link());
    int count = 160;
    pod("first", gate::pass, options -> options.handlers(count).uri(links.get(0).uri()));
    // If the calls came back 50 ms apart, the last would be too late.
    LabClient lab = client().withTimeout(Duration.ofMillis(count * 50L));
    List<CompletableFuture<String>> calls = many(count, i -> lab.echoLater("x"));
    gate.awaitArrivals(count);
    pod("second", gate::pass, options -> options.handlers(count).uri(links.get(1).uri()));
    links.get(0).cut();
    gate.awaitArrivals(2 * count);
    pod("third", taking(Duration.ofMillis(500)), options -> options.handlers(count));

    links.get(1).cut();

    assertThat(calls).map(CompletableFuture::join).containsOnly("x");
  }

  @Test
  void closingOneServerFreesTheMemoryOfTheRequestsThatWaitedInIt() {
    Pod pod =
        pod(
            "a",
            gate::pass,
            options ->
                options.handlers(1).maxBufferedBytes(500_000).closeTimeout(Duration.ofMillis(300)));
    rig.serve(pod.runtime(), FeedServer.bind(new FeedService(null)));
    LabClient.Delayed later = client().after(Duration.ZERO);
    IntStream.range(0, 4).forEach(i -> later.work("x".repeat(200_000)));
    gate.awaitArrivals(1);

    pod.server().close();

    eventually().until(() -> Internals.held(pod.runtime()).isEmpty());
    assertThat(new FeedClient(caller()).echo("x".repeat(400_000))).hasSize(400_000);
  }
}
