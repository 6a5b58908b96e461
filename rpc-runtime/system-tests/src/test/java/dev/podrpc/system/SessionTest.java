package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.podrpc.BreakerState;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.internal.thread.Futures;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What keeps a pod's sessions alive through a lost connection and a deployment. */
class SessionTest extends StreamFixture {
  @Test
  void aPodThatHasReconnectedIsCalledAgainAtOnceAndOneThatIsNewIsNot() {
    BrokerLink link = rig.link();
    Pod pod = pod("a", text -> text, options -> options.uri(link.uri()));
    RpcRuntime caller = caller(); // Its clock stands still, so no cooldown ends.
    LabClient lab = new LabClient(caller);

    link.cut();
    for (String id : List.of("a", "new")) {
      eventually()
          .until(
              () ->
                  catchThrowable(() -> lab.withTimeout(Duration.ofSeconds(1)).session(id, "x"))
                      instanceof CircuitOpenException);
    }
    pod("new");
    link.restore();

    eventually()
        .ignoreException(CircuitOpenException.class)
        .until(() -> lab.session("a", "x").equals("a:x"));
    assertThat(state(caller, Lab.podQueue("new"))).isEqualTo(BreakerState.OPEN);
    assertThat(pod.runs()).containsExactly("x");
  }

  @ParameterizedTest
  @CsvSource({"true, false", "false, true", "true, true"})
  void aStreamGoesOnAfterEitherSideOrBothLoseTheBroker(boolean cutsPod, boolean cutsCaller) {
    BrokerLink podLink = rig.link();
    BrokerLink callerLink = rig.link();
    AtomicInteger runs = new AtomicInteger();
    serve(
        name -> endless(name + runs.incrementAndGet() + ":").limit(30_000),
        options -> options.uri(podLink.uri()));
    Iterator<String> lines =
        new FeedClient(caller(options -> options.uri(callerLink.uri()))).lines("run").iterator();
    List<BrokerLink> cut =
        cutsPod && cutsCaller
            ? List.of(podLink, callerLink)
            : List.of(cutsPod ? podLink : callerLink);

    for (int i = 1; i <= 30_000; i++) {
      assertThat(lines.next()).isEqualTo("run1:" + i);
      if (i % 10_000 == 9900) {
        cut.forEach(BrokerLink::cut);
        cut.forEach(BrokerLink::restore);
      }
    }

    assertThat(lines).isExhausted();
    assertThat(runs).hasValue(1);
  }

  @Test
  void aClosingPodWaitsUntilACallerThatWasAwayHasTheEndOfItsStream() {
    BrokerLink link = rig.link();
    RpcServer pod = serve(this::paused, options -> options.closeTimeout(LONG));
    Iterator<String> lines =
        new FeedClient(caller(options -> options.uri(link.uri()))).lines("x").iterator();
    lines.next();

    link.cut();
    gate.close();
    eventually().until(() -> closed.get() == 1);
    CompletableFuture<Void> closing = CompletableFuture.runAsync(pod::close);
    eventually().during(Duration.ofMillis(300)).until(() -> !closing.isDone());
    link.restore();

    assertThat(lines).toIterable().containsExactly("hold");
    closing.join();
  }

  @Test
  void withResumingOffALostConnectionEndsAStreamAtOnce() {
    BrokerLink link = rig.link();
    serve(this::paused, options -> options.streamResumeTimeout(Duration.ZERO));
    Iterator<String> lines =
        new FeedClient(caller(options -> options.uri(link.uri()))).lines("x").iterator();
    lines.next();

    link.cut();

    assertThatThrownBy(lines::hasNext).isInstanceOf(BrokerUnavailableException.class);
    gate.close();
  }

  @RpcService(queue = Feed.QUEUE)
  interface Quiet {
    @Rpc(value = "GET /v1/lines?name", timeoutMillis = 2000, mayStartSilent = true)
    Flow.Publisher<String> lines(String name);
  }

  @Test
  void streamsThatMayStartSilentOutlastTheirTimeoutAndOpenNoBreaker() {
    serve(name -> Stream.of(name).map(gate::pass));
    RpcRuntime caller = caller();
    Quiet quiet = new SessionTest_QuietClient(caller);

    List<CompletableFuture<List<String>>> streams =
        many(5, i -> collect(quiet.lines("late"), new ArrayList<>()));

    eventually()
        .during(Duration.ofMillis(2500))
        .until(() -> streams.stream().noneMatch(Future::isDone));
    gate.close();
    assertThat(streams).flatMap(CompletableFuture::join).containsOnly("late").hasSize(5);
    assertThat(state(caller, Feed.QUEUE)).isEqualTo(BreakerState.CLOSED);
  }

  @Test
  void aPodWithNoRoomForASessionPassesItOnAndServesItsOtherMethods() {
    // A handler has only a moment to change the condition, unless it must also end before the next
    // starts.
    MethodPolicy oneAtATime = MethodPolicy.builder().maxConcurrency(1).build();
    Pod small =
        pod("small", text -> "small", options -> options.method("Lab.workLater", oneAtATime));
    small.runtime().acceptWhile("Lab.workLater", () -> small.runs().size() < 3);
    LabClient lab = client();
    List<CompletableFuture<String>> starts =
        many(20, i -> lab.withTimeout(LONG).workLater("start"));
    eventually().until(() -> small.runs().size() >= 3);

    assertThat(
            refusalOf(
                () -> Futures.resultOf(lab.withTimeout(Duration.ofMillis(500)).workLater("start"))))
        .hasMessageContainingAll("OVERLOADED", "acceptWhile");
    assertThat(lab.echo("other")).isEqualTo("small");
    pod("large", text -> "large");

    assertThat(starts).map(CompletableFuture::join).filteredOn("small"::equals).hasSize(3);
  }

  @Test
  void aConditionThatThrowsAcceptsNothingAndOneThatMatchesNothingIsReported() {
    Pod pod = pod("a");
    AtomicBoolean broken = new AtomicBoolean(true);
    pod.runtime()
        .acceptWhile(
            "Lab.work*",
            () -> {
              if (broken.getAndSet(false)) {
                throw new IllegalStateException();
              }
              return true;
            });
    pod.runtime().acceptWhile("Lab.wrok", () -> false);

    assertThat(client().work("x")).isEqualTo("x");
    assertThat(broken).isFalse();
    assertThat(pod.runtime().health().warnings())
        .containsExactly("acceptWhile(\"Lab.wrok\") matches no method that is served");
  }

  @Test
  void onDrainSeesASessionThatWasStartingWhenTheDrainBegan() {
    Pod pod = pod("a", gate::pass, options -> options.closeTimeout(LONG));
    AtomicBoolean hasRun = new AtomicBoolean();
    pod.runtime().onDrain(() -> hasRun.set(true));
    CompletableFuture<String> start = client().withTimeout(LONG).workLater("start");
    gate.awaitArrivals(1);

    CompletableFuture<Void> draining = CompletableFuture.runAsync(pod.server()::drain);
    eventually().during(Duration.ofMillis(300)).until(() -> !hasRun.get());
    gate.close();

    draining.join();
    assertThat(start.join()).isEqualTo("start");
    assertThat(hasRun).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onDrainRunsOnceWhileThePodTakesNoSharedWorkAndStillServesItsOwn(boolean drainsFirst) {
    Pod leaving = pod("leaving", text -> "leaving", options -> options.closeTimeout(LONG));
    pod("staying", text -> "staying");
    LabClient own = new LabClient(leaving.runtime());
    List<String> answers = new CopyOnWriteArrayList<>();
    leaving
        .runtime()
        .onDrain(
            () ->
                answers.addAll(List.of(own.work("x"), own.work("x"), own.session("leaving", "x"))));

    if (drainsFirst) {
      leaving.server().drain();
      assertThat(answers).isNotEmpty();
    }
    leaving.runtime().close();

    assertThat(answers).containsExactly("staying", "staying", "leaving:leaving");
  }
}
