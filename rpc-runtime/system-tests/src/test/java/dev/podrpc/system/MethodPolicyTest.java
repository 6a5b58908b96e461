package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.CircuitOpenException;
import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("broker-neutral")
class MethodPolicyTest extends LabTest {
  private LabClient client(String pattern, MethodPolicy.Builder policy) {
    return new LabClient(caller(options -> options.method(pattern, policy.build())));
  }

  @ParameterizedTest
  @CsvSource({
    "echo, 503, BUSY, 3",
    "work, 503, BUSY, 1",
    "work, 429, OVERLOADED, 3",
    "echo, 429, QUOTA, 1",
    "echo, 500, BROKEN, 1"
  })
  void onlyWhatIsSafeIsTriedAgainAndWithOneRequestId(
      String method, int status, String reason, int attempts) {
    Set<String> ids = ConcurrentHashMap.newKeySet();
    Pod pod =
        pod(
            "a",
            text -> {
              ids.add(RpcContext.current().requestId());
              throw new RpcStatusException(status, reason, "");
            });
    LabClient lab = client("Lab.*", MethodPolicy.builder().attempts(3));

    assertThatThrownBy(
            () -> (method.equals("echo") ? lab.echoLater("x").join() : lab.work("x")).length())
        .hasMessageContaining(reason);

    assertThat(pod.runs()).hasSize(attempts);
    assertThat(ids).hasSize(1);
    assertThat(count("podrpc.client.retries")).isEqualTo(attempts - 1);
  }

  @Test
  void retriesAddAtMostAQuarterToAServiceThatAlwaysFails() {
    Pod pod =
        pod(
            "a",
            text -> {
              throw new RpcStatusException(503, "DOWN", "");
            });
    LabClient lab = client("Lab.*", MethodPolicy.builder().attempts(5).timeout(LONG));

    many(400, i -> lab.echoLater("x"))
        .forEach(call -> assertThat(failureOf(call)).hasMessageContaining("DOWN"));

    assertThat(pod.runs()).hasSizeBetween(480, 500);
    assertThat(count("podrpc.client.retry.budget.exhausted")).isPositive();
  }

  @Test
  void aRefusalByTheBreakerEndsTheRetries() {
    LabClient lab = client("*", MethodPolicy.builder().attempts(10).timeout(LONG));

    fails(1, CircuitOpenException.class, () -> lab.session("gone", "x"));

    assertThat(count("lab_caller.circuitbreaker.rejected")).isEqualTo(1);
  }

  @Test
  void closingTheRuntimeEndsACallThatWaitsForItsRetry() {
    RpcRuntime caller =
        caller(
            options ->
                options.method(
                    "*", MethodPolicy.builder().attempts(10).timeout(Duration.ofHours(1)).build()));
    CompletableFuture<String> call = new LabClient(caller).sessionLater("gone", "x");
    eventually().until(() -> count("podrpc.client.retries") >= 2);

    caller.close();

    assertThat(failureOf(call)).isInstanceOf(RpcException.class);
  }

  @Test
  void theFirstAnswerWinsAndTheOtherAttemptIsCancelled() {
    AtomicInteger runs = new AtomicInteger();
    pod(
        "a",
        text -> {
          if (runs.incrementAndGet() > 1) {
            return "second";
          }
          RpcContext.current().onCancel(gate::close);
          return gate.pass("first");
        });

    assertThat(client("Lab.*", MethodPolicy.builder().hedgeAfter(SHORT).timeout(LONG)).echo("x"))
        .isEqualTo("second");

    assertThat(count("podrpc.client.hedges")).isEqualTo(1);
    eventually().until(() -> count("podrpc.server.cancellations") == 1);
  }

  @Test
  void aPatternDoesNotHedgeWhatCannotBeHedgedAndAnExactNameIsRefused() {
    Pod pod = pod("a", taking(SHORT));
    MethodPolicy.Builder hedged = MethodPolicy.builder().hedgeAfter(Duration.ofMillis(1));

    client("Lab.*", hedged).work("x");

    assertThat(pod.runs()).hasSize(1);
    assertThatThrownBy(() -> client("Lab.work", hedged))
        .hasMessageContainingAll("Lab.work", "not idempotent");
    assertThatThrownBy(() -> hedged.attempts(1).build())
        .hasMessageContaining("at least 2 attempts");
    assertThatThrownBy(() -> MethodPolicy.builder().hedgeAfter(LONG).timeout(SHORT).build())
        .hasMessageContaining("shorter than the timeout");
    assertThatThrownBy(() -> MethodPolicy.builder().maxConcurrency(0).build())
        .hasMessageContaining("maxConcurrency");
  }

  @Test
  void aPolicysTimeoutReplacesTheAnnotationsAndWithTimeoutWins() {
    pod("a", text -> String.valueOf(RpcContext.current().remaining().orElseThrow().toMinutes()));
    LabClient lab = client("Lab.work", MethodPolicy.builder().timeout(Duration.ofSeconds(150)));

    assertThat(
            List.of(
                lab.work("x"), lab.echo("x"), lab.withTimeout(Duration.ofSeconds(90)).work("x")))
        .containsExactly("2", "0", "1");
  }

  @Test
  void aHedgeThatFailsDoesNotEndAnAttemptThatCanStillSucceed() {
    AtomicInteger runs = new AtomicInteger();
    pod("a", text -> runs.incrementAndGet() == 1 ? gate.pass(text) : "" + Integer.parseInt(text));
    CompletableFuture<String> call =
        client("Lab.*", MethodPolicy.builder().hedgeAfter(SHORT).timeout(LONG)).echoLater("x");

    eventually()
        .until(
            () ->
                meters.find("podrpc.client.calls").tag("outcome", "server_error").timer() != null);
    gate.close();

    assertThat(call.join()).isEqualTo("x");
  }

  @Test
  void aCancelledCallKeepsItsPlaceUntilItsFutureHasCompleted() {
    RpcRuntime runtime =
        caller(
            options ->
                options.method("Never.call", MethodPolicy.builder().maxConcurrency(1).build()));
    List<CompletableFuture<String>> work = new CopyOnWriteArrayList<>();
    rig.serve(
        runtime,
        CancellationTest_NeverServer.bind(
            () -> {
              work.add(new CompletableFuture<>());
              return work.get(work.size() - 1);
            }));
    CancellationTest_NeverClient never = new CancellationTest_NeverClient(runtime);
    CompletableFuture<String> first = never.call();
    eventually().until(() -> work.size() == 1);
    first.cancel(true);
    eventually().until(() -> count("podrpc.server.cancellations") == 1);

    assertThat(failureOf(never.withTimeout(Duration.ofMillis(300)).call()))
        .isInstanceOf(RpcException.class);
    assertThat(work).hasSize(1);
    work.get(0).complete("late");
    CompletableFuture<String> unused = never.call();
    eventually().until(() -> work.size() == 2);
  }

  @Test
  void aMethodAtItsLimitLeavesRoomForTheOthers() {
    pod(
        "a",
        gate::holdSome,
        options ->
            options.method("Lab.workLater", MethodPolicy.builder().maxConcurrency(2).build()));
    LabClient lab = client().withTimeout(LONG);

    List<CompletableFuture<String>> limited = many(500, i -> lab.workLater("hold " + i));

    assertThat(lab.echo("other")).isEqualTo("other");
    gate.awaitArrivals(2);
    assertThat(gate.arrived()).isEqualTo(2);
    gate.close();
    assertThat(limited).map(CompletableFuture::join).isEqualTo(many(500, i -> "hold " + i));
  }
}
