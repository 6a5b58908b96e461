package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Delivery;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.RpcException;
import dev.podrpc.RpcProtocolException;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.generated.Binding;
import dev.podrpc.generated.Contract;
import dev.podrpc.rig.Peer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

@Tag("broker-neutral")
class ThreadsTest extends LabTest {
  private static final int CALLBACK_CAP = 256 + 32 + 32;

  private final Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();

  @Test
  void callbacksThatBlockOrCallAgainHoldUpNoOtherCall() {
    pod("a");
    LabClient lab = client().withTimeout(LONG);
    Gate stuck = rig.own(new Gate());
    Set<String> threads = ConcurrentHashMap.newKeySet();
    List<CompletableFuture<String>> blocked =
        many(
            12,
            i ->
                lab.echoLater("hold")
                    .thenApply(
                        text -> {
                          threads.add(Thread.currentThread().getName());
                          return stuck.pass(lab.echoLater("nested").join());
                        }));
    gate.close();
    stuck.awaitArrivals(12);

    assertThat(lab.echoLater("free").join()).isEqualTo("free");
    assertThat(threads).allMatch(name -> name.startsWith("podrpc-callback"));
    stuck.close();
    assertThat(blocked.stream().map(CompletableFuture::join)).containsOnly("nested");
  }

  @Test
  void moreCallbacksThanThreadsThatEachWaitForACallDoNotDeadlock() {
    pod("a");
    LabClient lab = client().withTimeout(Duration.ofHours(1));
    Gate together = rig.own(new Gate());
    List<CompletableFuture<String>> calls =
        many(
            400,
            i ->
                lab.echoLater("hold")
                    .thenApply(
                        text -> {
                          CompletableFuture<String> nested =
                              lab.echoLater(together.pass("nested")).thenCompose(lab::echoLater);
                          CompletableFuture.allOf(nested, lab.echoLater("other")).join();
                          return nested.join();
                        }));
    gate.close();
    together.awaitArrivals(256);
    together.close();

    assertThat(calls.stream().map(call -> call.orTimeout(30, SECONDS).join()))
        .containsOnly("nested");
  }

  /** The callbacks are never released, so a call that waited behind them would never end. */
  @Test
  void blockedCallbacksUseNoMoreThanTheCapAndDelayNoOtherCallPastItsDeadline() throws Exception {
    pod("a");
    rig.peer().declare(Lab.podQueue("silent"));
    LabClient lab = client();
    Gate stuck = rig.own(new Gate());
    many(1500, i -> lab.withTimeout(Duration.ofHours(1)).echoLater("hold").thenApply(stuck::pass));
    gate.close();
    stuck.awaitArrivals(256);

    CompletableFuture<Object> heardByCallback = new CompletableFuture<>();
    Future<?> unused =
        lab.withTimeout(Duration.ofSeconds(2))
            .sessionLater("silent", "x")
            .handle((result, failure) -> heardByCallback.complete(failure));

    assertThat(heardByCallback.get(30, SECONDS)).isInstanceOf(RpcTimeoutException.class);
    assertThat(lab.withTimeout(Duration.ofHours(1)).echoLater("x").get(30, SECONDS)).isEqualTo("x");
    assertThat(threadsNamed("podrpc-callback")).isBetween(256L, (long) CALLBACK_CAP);
  }

  @Test
  void aCallEndsForAWaitingThreadEvenWhenTheReserveIsBlockedToo() {
    rig.peer().declare(Lab.QUEUE);
    rig.peer().declare(Lab.podQueue("silent"));
    LabClient lab = client().withTimeout(Duration.ofSeconds(1));
    Gate stuck = rig.own(new Gate());
    many(400, i -> lab.echoLater("x").exceptionally(failure -> stuck.pass("")));
    stuck.awaitArrivals(256 + 32);

    assertThat(failureOf(lab.withTimeout(Duration.ofSeconds(2)).sessionLater("silent", "x")))
        .isInstanceOf(RpcTimeoutException.class);
    assertThat(threadsNamed("podrpc-callback")).isLessThanOrEqualTo(CALLBACK_CAP);
  }

  @Test
  void closingEndsTheCallsInFlightWhileCallbacksAreBlocked() throws Exception {
    pod("a");
    rig.peer().declare(Lab.podQueue("silent"));
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller).withTimeout(Duration.ofHours(1));
    Gate stuck = rig.own(new Gate());
    many(256, i -> lab.echoLater("hold").thenApply(stuck::pass));
    gate.close();
    stuck.awaitArrivals(256);
    CompletableFuture<Void> inFlight = CompletableFuture.allOf(lab.sessionLater("silent", "x"));

    caller.close();

    assertThat(failureOf(inFlight)).isInstanceOf(BrokerUnavailableException.class);
  }

  @Test
  void fiftyQueuesThatAreCalledOneAtATimeShareAFewThreads() {
    List<String> queues = many(50, i -> "threads." + i);
    rig.serve(
        rig.runtime("many"),
        queues.stream().map(ThreadsTest::emptyService).toArray(Binding[]::new));
    RpcRuntime caller = caller();

    for (int round = 0; round < 10; round++) {
      for (String queue : queues) {
        assertThat(caller.sendRequest(RpcRequest.of(queue, "GET", "/x")).statusCode())
            .isEqualTo(200);
      }
    }

    assertThat(threadsNamed("podrpc-handler")).isBetween(1L, 10L);
  }

  @Test
  void aCheckedExceptionFromAnAsynchronousFallbackFailsTheFuture() {
    LabClient lab =
        client()
            .withFallback(
                new LabClient.Fallback() {
                  @Override
                  public CompletableFuture<String> echoLater(RpcException failure, String text) {
                    throw ThreadsTest.<RuntimeException>undeclared(new SQLException("no cache"));
                  }
                });

    // The first five fall back from a missing queue, and the rest from the open breaker.
    assertThat(many(7, i -> failureOf(lab.echoLater("x"))))
        .hasOnlyElementsOfType(SQLException.class);
  }

  @ParameterizedTest
  @EnumSource(Fault.class)
  void aCheckedExceptionFromASerializerEndsTheCallAndLeaksNothing(Fault fault) {
    rig.serve(
        rig.runtime("pod", options -> options.prefetch(1)),
        ThreadsTest_FragileServer.bind(
            value -> CompletableFuture.completedFuture(new Value(value.fault(), true))));
    ThreadsTest_FragileClient client =
        new ThreadsTest_FragileClient(caller(options -> options.maxCallsInFlight(1)));

    for (int i = 0; i < 3; i++) {
      assertThat(failureOf(client.swap(new Value(fault, false))))
          .isInstanceOfAny(
              SQLException.class,
              IllegalArgumentException.class,
              RpcStatusException.class,
              RpcProtocolException.class);
    }
    assertThat(client.swap(new Value(null, false)).join()).isEqualTo(new Value(null, true));
  }

  @Test
  void callsThatAHandlerStartedGoOnAfterItsRequestsDeadline() {
    Peer peer = rig.peer();
    Peer.Requests inner = peer.listen(Lab.podQueue("inner"));
    LabClient lab = client().withTimeout(Duration.ofHours(1));
    pod(
        "a",
        text -> {
          callForEver(lab);
          return text;
        });

    peer.send(
            Lab.QUEUE,
            "{\"uri\":\"/v1/work\",\"method\":\"POST\",\"request_id\":\"r1\"}".getBytes(UTF_8),
            Map.of("podrpc-timeout-ms", 20_000))
        .next();
    peer.reply(inner.next(), OK);
    Delivery later = inner.next();

    assertThat(Peer.json(later).get("request_id").asString()).isEqualTo("r1");
    assertThat((Long) later.getProperties().getHeaders().get("podrpc-timeout-ms"))
        .isGreaterThan(Duration.ofMinutes(59).toMillis());
  }

  private static void callForEver(LabClient lab) {
    Future<?> unused = lab.sessionLater("inner", "x").thenRun(() -> callForEver(lab));
  }

  private long threadsNamed(String prefix) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith(prefix) && !threadsBefore.contains(thread))
        .count();
  }

  private static Binding emptyService(String queue) {
    Contract contract = Contract.of("Empty", queue, "{queue}.{host}");
    return Binding.of(contract)
        .handleVoid(contract.operation("x", "GET /x").returns(void.class), arguments -> {});
  }

  /** Throws a checked exception without declaring it, as Kotlin and Lombok can. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <E extends Throwable> E undeclared(Throwable failure) throws E {
    throw (E) failure;
  }

  enum Fault {
    WRITING_THE_REQUEST,
    READING_THE_REQUEST,
    WRITING_THE_REPLY,
    READING_THE_REPLY
  }

  @JsonSerialize(using = ValueWriter.class)
  @JsonDeserialize(using = ValueReader.class)
  record Value(Fault fault, boolean isReply) {}

  static final class ValueWriter extends ValueSerializer<Value> {
    @Override
    public void serialize(Value value, JsonGenerator json, SerializationContext context) {
      if (value.fault()
          == (value.isReply() ? Fault.WRITING_THE_REPLY : Fault.WRITING_THE_REQUEST)) {
        throw ThreadsTest.<RuntimeException>undeclared(new SQLException("cannot write"));
      }
      json.writeString(value.fault() + " " + value.isReply());
    }
  }

  static final class ValueReader extends ValueDeserializer<Value> {
    @Override
    public Value deserialize(JsonParser json, DeserializationContext context) {
      String[] parts = json.getString().split(" ", -1);
      Value value =
          new Value(
              parts[0].equals("null") ? null : Fault.valueOf(parts[0]), parts[1].equals("true"));
      if (value.fault()
          == (value.isReply() ? Fault.READING_THE_REPLY : Fault.READING_THE_REQUEST)) {
        throw ThreadsTest.<RuntimeException>undeclared(new SQLException("cannot read"));
      }
      return value;
    }
  }

  @RpcService(queue = "fragile.request")
  interface Fragile {
    CompletableFuture<Value> swap(@Body Value value);
  }
}
