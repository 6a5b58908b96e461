package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.internal.transport.amqp.consume.CallId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CancellationTest extends LabTest {
  private final List<String> cancelled = new CopyOnWriteArrayList<>();

  private String holdAndListen(String text) {
    RpcContext context = RpcContext.current();
    context.onCancel(() -> cancelled.add(text + " " + context.isCancelled()));
    return gate.holdSome(text);
  }

  private void awaitCancelled(String... texts) {
    eventually().untilAsserted(() -> assertThat(cancelled).containsExactlyInAnyOrder(texts));
  }

  @Test
  void cancellingOrInterruptingReachesTheHandlerOnEitherQueue() {
    pod("a", this::holdAndListen);
    LabClient lab =
        new LabClient(
                caller(
                    options ->
                        options.clientInterceptor(
                            call -> call.proceed().thenApply(result -> result))))
            .withTimeout(Duration.ofMinutes(5));
    List<CompletableFuture<String>> calls =
        List.of(lab.workLater("hold shared"), lab.sessionLater("a", "hold own"));
    Thread blocked =
        new Thread(() -> fails(1, CancellationException.class, () -> lab.work("hold blocked")));
    blocked.start();
    gate.awaitArrivals(3);

    calls.forEach(call -> call.cancel(true));
    blocked.interrupt();

    awaitCancelled("hold shared true", "hold own true", "hold blocked true");
    assertThat(count("podrpc.client.cancellations")).isEqualTo(3);
  }

  @Test
  void theDeadlineCancelsAndAnAnswerDoesNot() {
    pod("a", this::holdAndListen);
    client().work("answered");

    fails(1, RpcTimeoutException.class, () -> client().work("hold"));

    awaitCancelled("hold true");
  }

  @Test
  void aRequestThatWaitsInThePodOrInTheBrokerIsDropped() {
    Pod pod = pod("a", this::holdAndListen, options -> options.handlers(1).prefetch(2));
    LabClient lab = client().withTimeout(LONG);
    List<CompletableFuture<String>> calls = many(5, i -> lab.workLater("hold " + i));
    gate.awaitArrivals(1);
    lab.ping("a"); // Every request has now been written.

    // Cancellations arrive in order, so the last shows that all have.
    List.of(4, 3, 2, 1, 0).forEach(i -> calls.get(i).cancel(true));
    awaitCancelled("hold 0 true");
    gate.close();

    assertThat(lab.work("last")).isEqualTo("last");
    assertThat(pod.runs()).containsExactly("hold 0", "last");
  }

  @Test
  void aCancellationNeverHitsAnotherCallersCallWithTheSameId() {
    pod("a", this::holdAndListen);
    CompletableFuture<String> kept = client().withTimeout(LONG).workLater("hold kept");
    CompletableFuture<String> dropped = client().withTimeout(LONG).workLater("hold dropped");
    gate.awaitArrivals(2);

    dropped.cancel(true);
    awaitCancelled("hold dropped true");
    gate.close();

    assertThat(kept.join()).isEqualTo("hold kept");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHandlersOwnCallsAreCancelledOnlyIfThatIsAskedFor(boolean propagate) {
    LabClient nested =
        new LabClient(caller(options -> options.propagateCancellation(propagate)))
            .withTimeout(LONG);
    CompletableFuture<String> inner = new CompletableFuture<>();
    pod(
        "a",
        text -> {
          if (text.equals("outer")) {
            RpcContext.current().onCancel(() -> cancelled.add("outer"));
            inner.complete(
                nested.sessionLater("a", "hold").exceptionally(failure -> "cancelled").join());
          }
          return holdAndListen(text);
        });
    CompletableFuture<String> call = client().withTimeout(LONG).workLater("outer");
    gate.awaitArrivals(1);

    call.cancel(true);
    eventually().until(() -> cancelled.contains(propagate ? "hold true" : "outer"));
    gate.close();

    assertThat(inner.join()).isEqualTo(propagate ? "cancelled" : "a:hold");
  }

  @RpcService(queue = "never.request")
  interface Never {
    @Rpc(timeoutMillis = 600_000)
    CompletableFuture<String> call();
  }

  @Test
  void tenThousandCancelledCallsLeaveNothingBehind() throws Exception {
    RpcRuntime runtime = caller();
    Semaphore started = new Semaphore(0);
    rig.serve(
        runtime,
        CancellationTest_NeverServer.bind(
            () -> {
              started.release();
              return new CompletableFuture<>();
            }));
    Never never = new CancellationTest_NeverClient(runtime);
    Class<?> attempt = Class.forName("dev.podrpc.internal.client.Attempt");
    long before = Heap.instancesOf(CallId.class) + Heap.instancesOf(attempt);

    for (int round = 0; round < 200; round++) {
      List<CompletableFuture<String>> calls = many(50, i -> never.call());
      started.acquire(50);
      calls.forEach(call -> call.cancel(true));
    }

    eventually().until(() -> count("podrpc.server.cancellations") == 10_000);
    eventually()
        .until(() -> Heap.instancesOf(CallId.class) + Heap.instancesOf(attempt) <= before + 5);
  }
}
