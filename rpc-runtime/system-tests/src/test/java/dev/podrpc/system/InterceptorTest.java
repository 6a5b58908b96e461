package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcException;
import dev.podrpc.RpcInterceptor;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTarget;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("broker-neutral")
class InterceptorTest extends LabTest {
  private final List<String> events = new CopyOnWriteArrayList<>();

  private RpcInterceptor noting(String name) {
    return call -> {
      events.add(name + " " + call.method() + call.arguments());
      CompletionStage<Object> result = call.proceed(call.context().withHeader("last", name));
      events.add(name + " done " + result.toCompletableFuture().isDone());
      return result;
    };
  }

  @Test
  void theFirstIsOutermostAndABlockingCallIsCompleteWhenProceedReturns() {
    pod(
        "a",
        text -> RpcContext.current().header("last").orElseThrow(),
        options -> options.serverInterceptor(noting("s")));
    LabClient lab =
        new LabClient(
            caller(
                options ->
                    options.clientInterceptor(noting("c1")).clientInterceptor(noting("c2"))));

    lab.withTimeout(LONG).ping("a");
    assertThat(lab.work("x")).isEqualTo("s");

    assertThat(events)
        .containsExactly(
            "c1 Lab.work[x]",
            "c2 Lab.work[x]",
            "s Lab.work[x]",
            "s done true",
            "c2 done true",
            "c1 done true");
  }

  @Test
  void anInterceptorThatThrowsEndsItsCall() {
    Pod pod =
        pod(
            "a",
            text -> text,
            options ->
                options.serverInterceptor(
                    call -> {
                      throw new RpcStatusException(401, "BAD_TOKEN", "");
                    }));
    LabClient broken =
        new LabClient(
            caller(
                options ->
                    options.clientInterceptor(
                        call -> {
                          throw new ArithmeticException();
                        })));

    fails(1, ArithmeticException.class, () -> broken.work("x"));
    assertThat(failureOf(broken.workLater("x"))).isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> client().work("x")).hasMessageContaining("401 BAD_TOKEN");
    // The refusal comes before the arguments are decoded.
    assertThat(
            caller()
                .sendRequest(RpcRequest.of(Lab.QUEUE, "POST", "/v1/work").withJson("[]"))
                .statusCode())
        .isEqualTo(401);
    assertThat(pod.runs()).isEmpty();
  }

  @Test
  void argumentsThatAnInterceptorCannotReadAreA400() {
    pod("a", text -> text, options -> options.serverInterceptor(noting("s")));

    assertThat(
            caller()
                .sendRequest(RpcRequest.of(Lab.QUEUE, "POST", "/v1/work").withJson("[]"))
                .statusCode())
        .isEqualTo(400);
  }

  @Test
  void noInterceptorGetsPastAnOpenBreaker() {
    Pod pod = pod("a");
    RpcRuntime caller =
        caller(
            options ->
                options.clientInterceptor(
                    call ->
                        call.proceed()
                            .exceptionallyCompose(
                                failure -> call.proceed(call.context().detached()))));
    caller.targetControl("test").holdOpen(RpcTarget.shared(Lab.class), "down");

    fails(1, CircuitOpenException.class, () -> new LabClient(caller).work("x"));
    assertThat(pod.runs()).isEmpty();
  }

  record Room(String roomName) {}

  @Test
  void theMostSpecificMappingAppliesEvenToTheFailureOfANestedCall() {
    LabClient nested = client();
    pod(
        "a",
        text ->
            text.equals("nested")
                ? nested.session("gone", text)
                : String.valueOf(Integer.parseInt(text) / (text.length() - 1)),
        options ->
            options
                .mapException(
                    IllegalArgumentException.class,
                    e ->
                        new RpcStatusException(
                            404, "NOT_FOUND", "NO_ROOM", "", List.of(new Room("lobby"))))
                .mapException(
                    RuntimeException.class,
                    e -> {
                      throw new IllegalStateException("a broken rule");
                    })
                .mapException(
                    RpcException.class, e -> new RpcStatusException(502, "UPSTREAM", "")));

    RpcStatusException missing =
        catchThrowableOfType(RpcStatusException.class, () -> nested.work("x"));

    assertThat(missing.details(Room.class)).containsExactly(new Room("lobby"));
    assertThatThrownBy(() -> missing.details(Integer.class))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> nested.work("nested")).hasMessageContaining("502 UPSTREAM");
    assertThatThrownBy(() -> nested.work("1")).hasMessageContaining("500 INTERNAL");
  }

  @Test
  void theUsersExecutorsRunHandlersAndCallbacksWithinTheLimit() {
    pod(
        "a",
        text -> gate.pass(Thread.currentThread().getName() + " " + RpcContext.current().caller()),
        options ->
            options
                .handlers(2)
                .prefetch(10)
                .handlerExecutor(task -> new Thread(task, "handling").start()));
    LabClient lab =
        new LabClient(
                caller(
                    options ->
                        options.callbackExecutor(task -> new Thread(task, "answering").start())))
            .withTimeout(LONG);

    List<CompletableFuture<String>> calls =
        many(
            5,
            i ->
                lab.workLater("x")
                    .thenApply(text -> text + " " + Thread.currentThread().getName()));
    gate.awaitArrivals(2);
    lab.withTimeout(LONG).ping("a");
    assertThat(gate.arrived()).isEqualTo(2);
    gate.close();

    eventually().until(() -> calls.stream().allMatch(CompletableFuture::isDone));
    assertThat(calls).map(CompletableFuture::join).containsOnly("handling lab-caller answering");
  }

  @Test
  void aRequestThatTheExecutorRejectsIsOverloaded() {
    pod(
        "a",
        text -> text,
        options ->
            options.handlerExecutor(
                task -> {
                  throw new RejectedExecutionException();
                }));

    assertThatThrownBy(() -> client().work("x")).hasMessageContaining("429 OVERLOADED");
  }
}
