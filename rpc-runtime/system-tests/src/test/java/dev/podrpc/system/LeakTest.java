package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.annotation.RpcService;
import io.micrometer.context.ContextRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which context each piece of the user's code sees, and whose "did not run" a caller is told. */
@Tag("broker-neutral")
class LeakTest extends StreamFixture {
  private static final RpcContext ACME = RpcContext.current().withHeader("tenant", "acme");
  private static final ThreadLocal<String> USER = new ThreadLocal<>();

  private final Map<String, String> seen = new ConcurrentSkipListMap<>();

  private static String headers(String unused) {
    return RpcContext.current().header("tenant").orElse("-")
        + " "
        + RpcContext.current().header("token").orElse("-");
  }

  /** Adds a token to the calls of {@link Feed} alone. */
  private static RpcRuntime.Builder withToken(RpcRuntime.Builder options) {
    return options.clientInterceptor(
        call ->
            call.method().startsWith("Lab") && !call.arguments().contains("with token")
                ? call.proceed()
                : call.proceed(call.context().withHeader("token", "secret")));
  }

  @Test
  void anInterceptorsHeaderGoesWithItsOneCallAndCallbacksSeeTheCallersContext() {
    pod("b", text -> headers(gate.holdSome(text)));
    serve(name -> Stream.of(headers(name)));
    AtomicReference<LabClient> lab = new AtomicReference<>();
    Consumer<String> note =
        where -> seen.put(where, headers("") + ", sends " + lab.get().work("x"));
    RpcRuntime caller =
        caller(
            options ->
                withToken(
                        options.clientInterceptor(
                            call ->
                                call.arguments().contains("x")
                                    ? call.proceed()
                                    : call.proceed()
                                        .whenComplete(
                                            (result, failure) ->
                                                note.accept("an interceptor's callback"))))
                    .clientInterceptor(
                        call -> {
                          if (call.arguments().contains("with token")) {
                            seen.put("a later interceptor", "acme -, sends " + lab.get().work("x"));
                            assertThat(call.context().header("token")).contains("secret");
                          }
                          return call.proceed();
                        }));
    lab.set(new LabClient(caller));
    LabClient orElse =
        lab.get()
            .withFallback(
                new LabClient.Fallback() {
                  @Override
                  public String session(RpcException failure, String hostId, String text) {
                    note.accept("a blocking fallback");
                    return "";
                  }

                  @Override
                  public CompletableFuture<String> sessionLater(
                      RpcException failure, String hostId, String text) {
                    note.accept("an asynchronous fallback");
                    return CompletableFuture.completedFuture("");
                  }
                });

    ACME.run(
        () -> {
          assertThat(
                  lab.get()
                      .workLater("with token")
                      .whenComplete((result, failure) -> note.accept("a callback"))
                      .join())
              .isEqualTo("acme secret");
          orElse.session("gone", "with token");
          orElse.sessionLater("gone", "with token").join();
          new FeedClient(caller).lines("a").forEach(line -> note.accept("a stream's reader"));
        });
    Flow.Publisher<String> lines = ACME.call(() -> new Feed_SwappedClient(caller).lines("a"));
    List<String> items =
        collect(
                subscriber ->
                    lines.subscribe(
                        new Flow.Subscriber<String>() {
                          @Override
                          public void onSubscribe(Flow.Subscription subscription) {
                            note.accept("onSubscribe");
                            subscriber.onSubscribe(subscription);
                          }

                          @Override
                          public void onNext(String item) {
                            note.accept("onNext");
                            subscriber.onNext(item);
                          }

                          @Override
                          public void onError(Throwable failure) {
                            subscriber.onError(failure);
                          }

                          @Override
                          public void onComplete() {
                            note.accept("onComplete");
                            subscriber.onComplete();
                          }
                        }),
                new ArrayList<String>())
            .join();

    assertThat(items).containsExactly("acme secret");
    assertThat(seen)
        .hasSize(9)
        .allSatisfy(
            (where, context) -> assertThat(context).as(where).isEqualTo("acme -, sends acme -"));
  }

  @Test
  void aFutureThatAnotherRequestCompletesIsAnsweredInItsOwnContext() {
    CompletableFuture<String> shared = new CompletableFuture<>();
    RpcRuntime pod =
        rig.runtime(
            "never",
            options ->
                options.serverInterceptor(call -> call.proceed().thenApply(result -> headers(""))));
    rig.serve(pod, CancellationTest_NeverServer.bind(() -> shared));
    CompletableFuture<String> call = ACME.call(new CancellationTest_NeverClient(caller())::call);
    eventually().until(() -> shared.getNumberOfDependents() > 0);

    RpcContext.current().withHeader("token", "secret").run(() -> shared.complete(""));

    assertThat(call.join()).isEqualTo("acme -");
  }

  @Test
  void aLazyStreamHasTheThreadLocalsThatAnInterceptorSet() {
    ContextRegistry.getInstance().registerThreadLocalAccessor("user", USER);
    rig.own(() -> ContextRegistry.getInstance().removeThreadLocalAccessor("user"));
    serve(
        name -> Stream.of(name).map(each -> String.valueOf(USER.get())),
        options ->
            options.serverInterceptor(
                call -> {
                  USER.set("ada");
                  try {
                    return call.proceed();
                  } finally {
                    USER.remove();
                  }
                }));

    assertThat(feed().lines("x")).containsExactly("ada");
  }

  @ParameterizedTest
  @ValueSource(strings = {"passed on", "copied"})
  void anotherCallsDidNotRunIsNeverPassedOnAsThisCalls(String how) {
    rig.peer()
        .answerAll(
            Lab.podQueue("behind"),
            "{\"status_code\":429,\"data_type\":\"voipbin_error\",\"data\":{\"reason\":\"OVERLOADED\"}}");
    LabClient nested = client();
    Pod pod =
        pod(
            "a",
            text -> {
              try {
                return nested.session("behind", text);
              } catch (RpcStatusException e) {
                throw text.equals("copied")
                    ? new RpcStatusException(e.statusCode(), e.reason(), "")
                    : e;
              }
            },
            options -> options.mapException(RpcStatusException.class, e -> e));
    LabClient retrying =
        new LabClient(
            caller(options -> options.method("Lab.*", MethodPolicy.builder().attempts(3).build())));

    assertThatThrownBy(() -> retrying.work(how)).hasMessageContaining("429 DOWNSTREAM_OVERLOADED");
    assertThat(pod.runs()).containsExactly(how);
  }

  @Test
  void aCallWhoseFirstAttemptMayHaveRunDoesNotEndAsOneThatDidNot() {
    AtomicInteger runs = new AtomicInteger();
    pod(
        "a",
        text -> {
          throw runs.incrementAndGet() == 1
              ? new RpcStatusException(503, "HALF_DONE", "")
              : new RpcStatusException(429, "OVERLOADED", "");
        });
    LabClient retrying =
        new LabClient(
            caller(options -> options.method("Lab.*", MethodPolicy.builder().attempts(3).build())));

    assertThatThrownBy(() -> retrying.echo("x")).hasMessageContaining("503 HALF_DONE");
    assertThat(runs).hasValue(3);
  }

  @RpcService(queue = "hot.request")
  interface Hot {
    Flow.Publisher<Integer> events();
  }

  @Test
  void aSourceThatCannotWaitLosesNoneOfABurstToAnIdleReader() {
    AtomicLong demand = new AtomicLong();
    CompletableFuture<Flow.Subscriber<? super Integer>> subscribed = new CompletableFuture<>();
    RpcRuntime runtime = caller();
    rig.serve(
        runtime,
        LeakTest_HotServer.bind(
            () ->
                subscriber -> {
                  subscriber.onSubscribe(
                      new Flow.Subscription() {
                        @Override
                        public void request(long count) {
                          demand.addAndGet(count);
                        }

                        @Override
                        public void cancel() {}
                      });
                  subscribed.complete(subscriber);
                }));
    CompletableFuture<List<Integer>> events =
        collect(new LeakTest_HotClient(runtime).events(), new ArrayList<>());
    Flow.Subscriber<? super Integer> sink = subscribed.join();

    IntStream.range(0, (int) Math.min(10, demand.get())).forEach(sink::onNext);
    sink.onComplete();

    assertThat(events.join()).isEqualTo(many(10, i -> i));
  }
}
