package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.Internals;
import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.Peer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot start on one pod goes to another, or waits in the broker. */
class FullPodTest extends StreamFixture {
  private static RpcRuntime.Builder limited(RpcRuntime.Builder options) {
    return options.method("Lab.workLater", MethodPolicy.builder().maxConcurrency(2).build());
  }

  @Test
  void oneHastyCallDoesNotGetABatchRefused() {
    pod("a", taking(Duration.ofMillis(300)));
    LabClient batch = client().withTimeout(Duration.ofMinutes(1));
    LabClient hasty = client().withTimeout(Duration.ofMillis(1400));
    List<CompletableFuture<List<String>>> workers =
        many(200, worker -> inBackground(() -> many(3, i -> batch.work("x"))));

    assertThat(hasty.work("hasty")).isEqualTo("hasty");

    assertThat(workers).flatMap(CompletableFuture::join).hasSize(600);
  }

  @Test
  void urgentCallsPassABatchThatWaits() {
    Pod pod =
        pod("a", text -> text.equals("batch") ? taking(Duration.ofMillis(200)).apply(text) : text);
    LabClient lab = client();
    List<CompletableFuture<String>> batch =
        many(1200, i -> lab.withTimeout(Duration.ofMinutes(1)).workLater("batch"));
    eventually().until(() -> pod.runs().size() > 300);

    assertThat(many(3, i -> lab.work("urgent"))).containsOnly("urgent");
    assertThat(pod.runs().lastIndexOf("urgent")).as("its place among 1,203").isLessThan(1100);

    assertThat(batch)
        .anyMatch(call -> !call.isDone())
        .map(CompletableFuture::join)
        .containsOnly("batch");
  }

  @Test
  void aPodWhoseStreamsAllHangBeforeTheirFirstItemIsStuck() {
    RpcRuntime pod = rig.runtime("feed", options -> options.hostId("a"));
    rig.serve(pod, FeedServer.bind(new FeedService(name -> Stream.of(name).map(gate::pass))));
    Feed.Swapped feed = new Feed_SwappedClient(caller());

    many(64, i -> collect(feed.lines("x"), new ArrayList<>())).forEach(LabTest::failureOf);

    eventually().until(() -> pod.health().problems().toString().contains("stuck"));
    gate.close();
    eventually().until(() -> pod.health().ready());
  }

  @Test
  void streamsGoToAPodThatHasRoomForThem() {
    serve(this::paused, options -> options.maxStreams(1));
    Feed feed = feed();
    Iterator<String> filling = feed.lines("x").iterator();
    filling.next();
    serve(name -> Stream.of("from b"), options -> options.hostId("b"));

    assertThat(many(10, i -> feed.lines("x").toList())).containsOnly(List.of("from b"));
    gate.close();
    assertThat(filling).toIterable().containsExactly("hold");
  }

  @ParameterizedTest
  @ValueSource(ints = {60, 300})
  void aNewPodGetsTheJobsThatWaitForALimitedMethod(int count) {
    pod("full", gate::pass, FullPodTest::limited);
    LabClient lab = client().withTimeout(LONG);
    List<CompletableFuture<String>> jobs = many(count, i -> lab.workLater("x"));
    gate.awaitArrivals(2);

    Pod added = pod("added", text -> text, FullPodTest::limited);

    eventually().until(() -> added.runs().size() == count - 2);
    gate.close();
    assertThat(jobs).map(CompletableFuture::join).containsOnly("x");
  }

  @Test
  void largeRequestsForALimitedMethodWaitInTheBroker() {
    pod(
        "a",
        text -> taking(Duration.ofMillis(20)).apply(text.strip()),
        options -> limited(options).maxBufferedBytes(16 << 20));
    LabClient lab = client().withTimeout(Duration.ofMinutes(1));

    assertThat(many(60, i -> lab.workLater("x" + " ".repeat(1 << 20))))
        .map(CompletableFuture::join)
        .containsOnly("x");
  }

  @Test
  void aPackOfCallsThatHaveTurnedSlowIsSharedOut() {
    many(
        8,
        i ->
            pod(
                "pod" + i,
                text -> text.equals("slow") ? taking(Duration.ofSeconds(1)).apply(text) : text,
                options -> options.handlers(4)));
    LabClient lab = client();
    for (int round = 0; round < 20; round++) {
      many(100, i -> lab.withTimeout(LONG).echoLater("quick")).forEach(CompletableFuture::join);
    }

    // Shared out, they take 4 s. One pod would need 8 s for one pack.
    assertThat(many(128, i -> lab.withTimeout(Duration.ofSeconds(7)).echoLater("slow")))
        .map(CompletableFuture::join)
        .containsOnly("slow");
  }

  @Test
  void aPodThatKnowsNoSideQueuesStillGetsItsShare() throws IOException {
    Peer go = rig.peer();
    Peer.Requests requests = go.listenWithAcks(Lab.QUEUE, 1);
    Pod pod = pod("a", gate::pass);
    LabClient lab = client().withTimeout(LONG);
    List<CompletableFuture<String>> calls = many(300, i -> lab.workLater("x"));
    eventually()
        .during(Duration.ofSeconds(1))
        .until(() -> Internals.queuesInUse(pod.runtime()).size() > 2);

    for (int i = 0; i < 200; i++) {
      go.replyAndAck(requests.next(), OK);
    }

    eventually().until(() -> calls.stream().filter(Future::isDone).count() == 200);
  }
}
