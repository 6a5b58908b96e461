package dev.podrpc.system;

import static dev.podrpc.BreakerState.CLOSED;
import static dev.podrpc.BreakerState.HALF_OPEN;
import static dev.podrpc.BreakerState.OPEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import ch.qos.logback.classic.Level;
import dev.podrpc.BreakerPolicy;
import dev.podrpc.BreakerTransition;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.rig.Peer;
import dev.podrpc.testing.BrokerLink;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class SharedBreakerTest extends LabTest {
  @Test
  void anOpenBreakerLetsNoGeneratedMethodReachTheBroker() throws Exception {
    RpcRuntime caller = caller();
    LabClient other = new LabClient(caller);
    fails(5, TargetUnavailableException.class, () -> other.work("x"));
    fails(5, TargetUnavailableException.class, () -> other.ping("a"));
    Peer peer = rig.peer();
    List<Peer.Requests> queues = List.of(peer.listen(Lab.QUEUE), peer.listen(Lab.podQueue("a")));

    LabClient lab = new LabClient(caller);
    int called =
        callEveryMethod(lab)
            + callEveryMethod(lab.withTimeout(LONG))
            + callEveryMethod(lab.after(Duration.ZERO));
    fails(
        1,
        CircuitOpenException.class,
        () -> caller.sendRequest(RpcRequest.of(Lab.QUEUE, "GET", "/raw")));

    assertThat(called).isEqualTo(9 + 9 + 8);
    // These take the same channel, so anything sent before them would arrive before them.
    clock.advance(COOLDOWN);
    assertThat(lab.withTimeout(LONG).workLater("marker")).isNotDone();
    assertThat(lab.withTimeout(LONG).sessionLater("a", "marker")).isNotDone();
    queues.forEach(
        queue ->
            assertThat(Peer.json(queue.next()).at("/data/text").asString()).isEqualTo("marker"));
  }

  @Test
  void prometheusShowsExactlyTheThreeMetrics() {
    LabClient lab = client();
    fails(5, TargetUnavailableException.class, () -> lab.session("gone", "x"));
    assertThat(
            catchThrowableOfType(CircuitOpenException.class, () -> lab.ping("gone")).retryAfter())
        .isEqualTo(COOLDOWN);
    assertThat(scraped())
        .contains("lab_caller_circuitbreaker_state{target=\"lab.request.gone\"} 1.0");
    clock.advance(COOLDOWN);
    meters.scrape();

    assertThat(scraped())
        .containsExactlyInAnyOrder(
            "lab_caller_circuitbreaker_state{target=\"lab.request.gone\"} 2.0",
            "lab_caller_circuitbreaker_state_transitions_total{from=\"closed\",target=\"lab.request.gone\",to=\"open\"} 1.0",
            "lab_caller_circuitbreaker_state_transitions_total{from=\"open\",target=\"lab.request.gone\",to=\"half-open\"} 1.0",
            "lab_caller_circuitbreaker_rejected_total{target=\"lab.request.gone\"} 1.0");
  }

  @Test
  void notFoundLeavesItClosedAndClosesItAsAProbe() {
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller);
    fails(5, TargetUnavailableException.class, () -> lab.item("x"));
    clock.advance(COOLDOWN);
    pod(
        "a",
        name -> {
          throw new RpcStatusException(404, "NO_ITEM", name);
        });

    fails(1, RpcStatusException.class, () -> lab.item("probe"));
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(CLOSED);
    fails(5, RpcStatusException.class, () -> lab.item("x"));
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(CLOSED);
  }

  @Test
  void cancelledCallsAreNotCountedAndTimeoutsAre() {
    rig.peer().declare(Lab.QUEUE);
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller);

    many(5, i -> lab.workLater("x").cancel(true));
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(CLOSED);
    timesOutUntilOpen(() -> lab.withTimeout(SHORT).work("x"));
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(OPEN);
  }

  @Test
  void howeverAProbeEndsAnotherIsLetThrough() {
    BrokerLink link = rig.link();
    RpcRuntime caller = caller(options -> options.uri(link.uri()));
    LabClient lab = new LabClient(caller).withTimeout(LONG);
    fails(5, TargetUnavailableException.class, () -> lab.work("x"));
    clock.advance(COOLDOWN);
    pod("a");
    List<String> explosive =
        new AbstractList<>() {
          @Override
          public String get(int index) {
            throw new LinkageError();
          }

          @Override
          public int size() {
            return 1;
          }
        };

    // Each of these would be refused if the one before had kept its turn.
    fails(1, IllegalArgumentException.class, () -> lab.item(""));
    fails(1, LinkageError.class, () -> lab.store(new Lab.Item("x", 1, explosive)));
    Thread.currentThread().interrupt();
    fails(1, CancellationException.class, () -> lab.work("hold"));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(lab.workLater("hold").cancel(true)).isTrue();
    CompletableFuture<String> lost = lab.workLater("hold");
    link.cut();
    assertThat(failureOf(lost)).isInstanceOf(BrokerUnavailableException.class);
    link.restore();
    eventually().until(() -> caller.health().ready());
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(HALF_OPEN);
    timesOut(() -> lab.withTimeout(SHORT).work("hold"));
    clock.advance(COOLDOWN);

    assertThat(lab.work("probe")).isEqualTo("probe");
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(CLOSED);
  }

  @Test
  void aPatternSetsThePolicyOfPodsAlone() {
    RpcRuntime caller =
        caller(
            options ->
                options.breaker(
                    Lab.QUEUE + ".*", BreakerPolicy.builder().consecutiveFailures(1).build()));
    LabClient lab = new LabClient(caller);

    fails(1, TargetUnavailableException.class, () -> lab.ping("gone"));
    fails(1, TargetUnavailableException.class, () -> lab.work("x"));

    assertThat(caller.health().breakers())
        .isEqualTo(Map.of(Lab.QUEUE, CLOSED, Lab.podQueue("gone"), OPEN));
  }

  @Test
  void aSlowReplyIsDeliveredAndCounted() {
    pod(
        "a",
        text -> {
          clock.advance(Duration.ofSeconds(6));
          return text;
        });
    RpcRuntime caller =
        caller(
            options ->
                options.breaker(
                    BreakerPolicy.builder()
                        .consecutiveFailures(1)
                        .slowCall(Duration.ofSeconds(5))
                        .build()));

    assertThat(new LabClient(caller).work("slow")).isEqualTo("slow");
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(OPEN);
  }

  @Test
  void breakersAndMetersOfPodsThatAreGoneAreEvicted() {
    RpcRuntime caller =
        caller(options -> options.breaker(BreakerPolicy.builder().consecutiveFailures(1).build()));
    LabClient lab = new LabClient(caller);
    fails(1, TargetUnavailableException.class, () -> lab.ping("first"));
    clock.advance(Duration.ofMinutes(11));
    assertThat(caller.health().breakers()).isEmpty();
    int baseline = meters.getMeters().size();
    ch.qos.logback.classic.Logger events =
        (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.podrpc.BreakerEvents");
    events.setLevel(Level.OFF);
    rig.own(() -> events.setLevel(null));

    List<CompletableFuture<List<Throwable>>> callers =
        many(
            20,
            group ->
                inBackground(
                    () ->
                        many(
                            500,
                            i ->
                                catchThrowable(
                                    () -> lab.withTimeout(LONG).ping(group + "-" + i)))));
    callers.forEach(
        each -> assertThat(each.join()).hasOnlyElementsOfType(TargetUnavailableException.class));
    assertThat(caller.health().breakers()).hasSize(10_000);
    clock.advance(Duration.ofMinutes(11));

    eventually().until(() -> meters.getMeters().size() == baseline);
    assertThat(caller.health().breakers()).isEmpty();
    fails(1, TargetUnavailableException.class, () -> lab.ping("0-0"));
    System.gc();
    assertThat(scraped())
        .contains("lab_caller_circuitbreaker_state{target=\"lab.request.0-0\"} 1.0");
  }

  @Test
  void listenersThatThrowOrBlockHarmNoCallAndNoOtherListener() {
    List<BreakerTransition> heard = new CopyOnWriteArrayList<>();
    RpcRuntime caller =
        caller(
            options ->
                options
                    .breakerListener(transition -> gate.pass(""))
                    .breakerListener(
                        transition -> {
                          throw new IllegalStateException("a listener's bug");
                        })
                    .breakerListener(heard::add));
    LabClient lab = new LabClient(caller);

    fails(5, TargetUnavailableException.class, () -> lab.work("x"));
    clock.advance(COOLDOWN);
    pod("a");

    assertThat(lab.work("probe")).isEqualTo("probe");
    eventually().until(() -> heard.size() == 3);
    assertThat(heard.get(0))
        .isEqualTo(new BreakerTransition(Lab.QUEUE, CLOSED, OPEN, "5 consecutive failures"));
    assertThat(heard).extracting(BreakerTransition::to).containsExactly(OPEN, HALF_OPEN, CLOSED);
  }

  private List<String> scraped() {
    return meters.scrape().lines().filter(line -> line.startsWith("lab_caller_")).toList();
  }

  /** Calls each method that is not a view, sees it refused, and returns how many there were. */
  private static int callEveryMethod(Object client) throws IllegalAccessException {
    int called = 0;
    for (Method method : client.getClass().getDeclaredMethods()) {
      if (Modifier.isPublic(method.getModifiers())
          && !method.getReturnType().getName().contains("LabClient")) {
        Object[] arguments =
            Arrays.stream(method.getParameterTypes())
                .map(type -> type == String.class ? "a" : new Lab.Item("a", 1, List.of()))
                .toArray();
        Throwable failure;
        try {
          failure = failureOf((CompletableFuture<?>) method.invoke(client, arguments));
        } catch (InvocationTargetException e) {
          failure = e.getCause();
        }
        assertThat(failure).as(method.getName()).isInstanceOf(CircuitOpenException.class);
        called++;
      }
    }
    return called;
  }
}
