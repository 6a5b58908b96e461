package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcInterceptor;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.annotation.Event;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.rig.Peer;
import dev.podrpc.system.CallEvents.Call;
import dev.podrpc.testing.BrokerLink;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

/** Publishing events, and both kinds of subscription. */
class EventTest extends LabTest {
  private static final String BILLING = "billing.subscribe";

  @RpcEvents(exchange = "conferences.event")
  interface ConferenceEvents {
    @Event("call_hangup")
    void ended(String id);
  }

  private static final class Listener implements CallEvents {
    final List<String> seen = new CopyOnWriteArrayList<>();
    private final UnaryOperator<String> behaviour;

    Listener(UnaryOperator<String> behaviour) {
      this.behaviour = behaviour;
    }

    @Override
    public void hungUp(Call call) {
      seen.add(call.id());
      String unused = behaviour.apply(call.id());
    }

    @Override
    public CompletableFuture<Void> callRinging(String id) {
      return CompletableFuture.runAsync(() -> hungUp(new Call(id, "")));
    }
  }

  @Test
  void eachSubscriptionGetsEveryEventAndItsPodsShareThem() {
    CallEvents events = new CallEventsPublisher(caller());
    events.hungUp(new Call("before any subscriber", ""));
    Listener one = subscribe(BILLING, id -> id);
    Listener other = subscribe(BILLING, id -> id);
    Listener audit = subscribe("audit.subscribe", gate::pass);
    List<Listener> caches = many(2, i -> new Listener(id -> id));
    caches.forEach(
        cache -> rig.runtime("cache").subscribeEachPod(CallEventsSubscriber.bind(cache)));
    List<String> ids = many(200, String::valueOf);

    ids.stream().map(events::callRinging).toList().forEach(CompletableFuture::join);

    eventually().until(() -> one.seen.size() + other.seen.size() == 200);
    assertThat(Stream.concat(one.seen.stream(), other.seen.stream())).hasSameElementsAs(ids);
    eventually().until(() -> caches.stream().allMatch(cache -> cache.seen.size() == 200));
    gate.close();
    eventually()
        .untilAsserted(() -> assertThat(audit.seen).containsExactlyInAnyOrderElementsOf(ids));
  }

  @Test
  void ourEventsHaveGosFormAndAGoSubscriberSharesTheQueue() throws IOException {
    Peer go = rig.peer();
    go.channel().exchangeDeclare(CallEvents.EXCHANGE, "fanout", true);
    go.declare(BILLING);
    go.channel().queueBind(BILLING, CallEvents.EXCHANGE, "");
    Peer.Requests ofGo = go.listen(BILLING);
    CallEvents events = new CallEventsPublisher(caller());

    events.hungUp(new Call("c1", "normal"));

    Delivery event = ofGo.next();
    assertThat(new String(event.getBody(), UTF_8))
        .isEqualTo(
            "{\"type\":\"call_hangup\",\"publisher\":\"lab-caller\",\"data_type\":\"application/json\","
                + "\"data\":{\"id\":\"c1\",\"hangup_reason\":\"normal\"}}");
    assertThat(event.getProperties().getContentType()).isEqualTo("text/plain");
    assertThat(event.getProperties().getDeliveryMode()).isEqualTo(2);
    assertThat(event.getEnvelope().getRoutingKey()).isEmpty();

    Listener java = subscribe(BILLING, id -> id);
    for (int i = 0; i < 20; i++) {
      events.hungUp(new Call("c" + i, ""));
    }
    eventually().until(() -> java.seen.size() + ofGo.waiting() == 20);
    assertThat(java.seen).isNotEmpty();
  }

  @Test
  void gosEventsAreReadByExchangeAndTypeAndOthersAreSkipped() throws IOException {
    Listener calls = new Listener(id -> id);
    List<String> conferences = new CopyOnWriteArrayList<>();
    subscriber(BILLING, options -> options)
        .subscribe(
            BILLING,
            CallEventsSubscriber.bind(calls),
            EventTest_ConferenceEventsSubscriber.bind(conferences::add));
    Peer go = rig.peer();

    publishAsGo(go, CallEvents.EXCHANGE, goEvent("call_created", "{\"id\":\"skipped\"}"));
    publishAsGo(
        go, CallEvents.EXCHANGE, goEvent("call_hangup", "{\"id\":\"call\",\"tm_create\":\"\"}"));
    publishAsGo(go, "conferences.event", goEvent("call_hangup", "{\"id\":\"conference\"}"));

    eventually().until(() -> !calls.seen.isEmpty() && !conferences.isEmpty());
    assertThat(calls.seen).containsExactly("call");
    assertThat(conferences).containsExactly("conference");
    assertThat(count("podrpc.events.skipped", "queue", BILLING)).isEqualTo(1);
  }

  @Test
  void aFailingEventIsRetriedForItsOwnSubscriptionAndThenKeptWithItsReason() {
    List<Long> tries = new CopyOnWriteArrayList<>();
    Listener failing =
        new Listener(
            id -> {
              tries.add(System.nanoTime());
              throw new IllegalStateException("the ledger is closed");
            });
    subscriber(BILLING, options -> options.eventRetryDelays(SHORT, SHORT.multipliedBy(3)))
        .subscribe(BILLING, CallEventsSubscriber.bind(failing));
    Listener audit = subscribe("audit.subscribe", id -> id);
    Peer.Requests failed = rig.peer().listen(BILLING + ".failed");

    new CallEventsPublisher(caller()).hungUp(new Call("c1", ""));

    Delivery kept = failed.next();
    assertThat(Peer.json(kept).at("/data/id").asString()).isEqualTo("c1");
    assertThat(header(kept, "podrpc-failure")).contains("the ledger is closed");
    assertThat(header(kept, "podrpc-exchange")).isEqualTo(CallEvents.EXCHANGE);
    assertThat(tries).hasSize(3);
    assertThat(NANOSECONDS.toMillis(tries.get(2) - tries.get(1))).isGreaterThanOrEqualTo(299);
    eventually().untilAsserted(() -> assertThat(audit.seen).containsExactly("c1"));
    eventually().until(() -> count("podrpc.events.retried") == 2);
  }

  @Test
  void eventsThatWaitForARetryHoldNoOtherUp() {
    Listener listener =
        new Listener(
            id -> {
              if (id.equals("bad")) {
                throw new RpcStatusException(503, "LATER", "");
              }
              return id;
            });
    // The retries fall due after this test, so no other test may use its queue.
    String queue = "patient.subscribe";
    subscriber(queue, options -> options.handlers(2).eventRetryDelays(LONG.multipliedBy(2)))
        .subscribe(queue, CallEventsSubscriber.bind(listener));
    CallEvents events = new CallEventsPublisher(caller());

    many(200, i -> events.callRinging("bad")).forEach(CompletableFuture::join);
    events.hungUp(new Call("good", ""));

    eventually().until(() -> listener.seen.size() == 201);
    assertThat(listener.seen).containsOnlyOnce("good");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "not json|not valid",
        "{\"data\":{}}|type",
        "{\"type\":\"call_hangup\",\"data\":{\"id\":[]}}|id"
      })
  void anEventThatCannotBeReadIsKeptAtOnce(String body, String reason) throws IOException {
    Listener listener = subscribe(BILLING, id -> id);
    Peer go = rig.peer();
    Peer.Requests failed = go.listen(BILLING + ".failed");

    publishAsGo(go, CallEvents.EXCHANGE, body);

    Delivery kept = failed.next();
    assertThat(new String(kept.getBody(), UTF_8)).isEqualTo(body);
    assertThat(header(kept, "podrpc-failure")).startsWith("BAD_REQUEST").contains(reason);
    assertThat(kept.getProperties().getDeliveryMode()).isEqualTo(2);
    assertThat(count("podrpc.events.retried")).isZero();
    assertThat(listener.seen).isEmpty();
  }

  @Test
  void anEventThatKeepsLosingItsPodIsKept() {
    BrokerLink link = rig.link();
    Listener crashing =
        new Listener(
            id -> {
              link.cut();
              link.restore();
              return gate.pass(id);
            });
    subscriber(BILLING, options -> options.uri(link.uri()))
        .subscribe(BILLING, CallEventsSubscriber.bind(crashing));
    Peer.Requests failed = rig.peer().listen(BILLING + ".failed");

    new CallEventsPublisher(caller()).hungUp(new Call("poison", ""));

    assertThat(header(failed.next(), "podrpc-failure")).startsWith("TOO_MANY_DELIVERIES");
    assertThat(crashing.seen).hasSize(3);
  }

  @Test
  void anEventWhoseHandlerHangsIsGivenUp() {
    subscriber(BILLING, options -> options.giveUpAfter(SHORT).eventRetryDelays())
        .subscribe(BILLING, CallEventsSubscriber.bind(new Listener(gate::pass)));
    Peer.Requests failed = rig.peer().listen(BILLING + ".failed");

    new CallEventsPublisher(caller()).hungUp(new Call("c1", ""));

    assertThat(header(failed.next(), "podrpc-failure")).startsWith("GAVE_UP");
  }

  @ParameterizedTest
  @ValueSource(strings = {"topic", "direct"})
  void anExchangeThatExistsIsUsedWhateverItsType(String type) throws IOException {
    rig.peer().channel().exchangeDeclare(type + "." + CallEvents.EXCHANGE, type, true);
    Listener listener = new Listener(id -> id);
    rig.runtime("cache", options -> options.queuePrefix(type + "."))
        .subscribeEachPod(CallEventsSubscriber.bind(listener));

    new CallEventsPublisher(caller(options -> options.queuePrefix(type + ".")))
        .hungUp(new Call("c1", ""));

    eventually().until(() -> listener.seen.equals(List.of("c1")));
  }

  @Test
  void aPodsOwnSubscriptionComesBackAndIsToldOfTheGap() {
    BrokerLink link = rig.link();
    Listener cache = new Listener(id -> id);
    AtomicInteger gaps = new AtomicInteger();
    rig.runtime("cache", options -> options.uri(link.uri()))
        .subscribeEachPod(CallEventsSubscriber.bind(cache))
        .onMissed(gaps::incrementAndGet);
    CallEvents events = new CallEventsPublisher(caller());
    events.hungUp(new Call("before", ""));
    eventually().until(() -> cache.seen.size() == 1);
    assertThat(gaps).hasValue(0);

    link.cut();
    link.restore();
    eventually().until(() -> gaps.get() == 1);
    events.hungUp(new Call("after", ""));

    eventually().untilAsserted(() -> assertThat(cache.seen).containsExactly("before", "after"));
  }

  @Test
  void aDurableQueueKeepsEventsWhileItsPodIsDownAndClosingItDrainsNothingElse() {
    RpcRuntime pod = subscriber(BILLING, options -> options);
    AtomicBoolean drained = new AtomicBoolean();
    pod.onDrain(() -> drained.set(true));
    Listener listener = new Listener(id -> id);
    pod.subscribe(BILLING, CallEventsSubscriber.bind(listener)).close();

    new CallEventsPublisher(caller()).hungUp(new Call("c1", ""));
    pod.subscribe(BILLING, CallEventsSubscriber.bind(listener));

    eventually().until(() -> listener.seen.equals(List.of("c1")));
    assertThat(drained).isFalse();
    assertThat(pod.health().ready()).isTrue();
  }

  @Test
  void anEventHasTheHeadersRequestIdInterceptorsAndPrefixOfACall() {
    List<String> seen = new CopyOnWriteArrayList<>();
    RpcInterceptor noting =
        call -> {
          seen.add(call.method());
          return call.proceed();
        };
    Listener unprefixed = subscribe(BILLING, id -> id);
    Listener listener =
        new Listener(
            id -> {
              RpcContext context = RpcContext.current();
              seen.add(
                  context.caller()
                      + " "
                      + context.requestId()
                      + " "
                      + context.header("tenant").orElse(""));
              return id;
            });
    subscriber("blue." + BILLING, options -> options.queuePrefix("blue.").serverInterceptor(noting))
        .subscribe(BILLING, CallEventsSubscriber.bind(listener));
    CallEvents events =
        new CallEventsPublisher(
            caller(options -> options.queuePrefix("blue.").clientInterceptor(noting)));

    try (MDC.MDCCloseable unused = MDC.putCloseable("request_id", "r1")) {
      RpcContext.current()
          .withHeader("tenant", "acme")
          .run(() -> events.hungUp(new Call("c1", "")));
    }

    eventually()
        .untilAsserted(
            () ->
                assertThat(seen)
                    .containsExactly(
                        "CallEvents.hungUp", "CallEvents.hungUp", "lab-caller r1 acme"));
    assertThat(unprefixed.seen).isEmpty();
  }

  @Test
  void eventsAndCallsCannotBeMixedUp() {
    RpcRuntime pod = rig.runtime("billing");

    assertThatThrownBy(() -> pod.serve(CallEventsSubscriber.bind(new Listener(id -> id))))
        .hasMessageContaining("give it to subscribe");
    assertThatThrownBy(() -> pod.subscribe(BILLING, LabServer.bind(new LabService(text -> text))))
        .hasMessageContaining("give it to serve");
  }

  private Listener subscribe(String queue, UnaryOperator<String> behaviour) {
    Listener listener = new Listener(behaviour);
    subscriber(queue, options -> options).subscribe(queue, CallEventsSubscriber.bind(listener));
    return listener;
  }

  private RpcRuntime subscriber(String queue, UnaryOperator<RpcRuntime.Builder> options) {
    rig.deleteSubscriptionLater(queue);
    return rig.runtime("billing", builder -> options.apply(builder.meterRegistry(meters)));
  }

  private static String goEvent(String type, String data) {
    return "{\"type\":\"%s\",\"publisher\":\"call-manager\",\"data_type\":\"application/json\",\"data\":%s}"
        .formatted(type, data);
  }

  private static void publishAsGo(Peer go, String exchange, String body) throws IOException {
    go.channel()
        .basicPublish(
            exchange,
            "",
            new AMQP.BasicProperties.Builder().contentType("text/plain").build(),
            body.getBytes(UTF_8));
  }

  private static String header(Delivery message, String name) {
    return String.valueOf(message.getProperties().getHeaders().get(name));
  }
}
