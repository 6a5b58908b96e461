package dev.podrpc.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.Internals;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.SystemScheduler;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.ClientExchange;
import dev.podrpc.internal.transport.ClientTransport;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.Head;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.transport.Subscription;
import dev.podrpc.internal.transport.Transport;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.EnvelopeFormat;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.WireFormat;
import dev.podrpc.rig.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the engine expects of every transport. */
abstract class TransportSuite {
  static final Address QUEUE = new Address("suite.request", Address.Kind.SHARED);
  static final WireFormat FORMAT =
      new EnvelopeFormat(Mappers.create(1 << 20, 500, builder -> {}), 1 << 20);
  private static final byte[] REQUEST = "{\"uri\":\"/a\",\"method\":\"GET\"}".getBytes(UTF_8);
  private static final byte[] REPLY = FORMAT.reply(200, null);

  @RegisterExtension final Rig rig = new Rig();
  final Scheduler scheduler = rig.own(new SystemScheduler());
  private final BlockingQueue<Object> strays = new LinkedBlockingQueue<>();
  private Transport transport;
  private ClientTransport client;

  abstract Transport newTransport();

  @BeforeEach
  void connect() {
    transport = newTransport();
    client =
        transport.connect(
            new ByteBudget(1 << 20),
            new ClientTransport.Listener() {
              @Override
              public void onReconnected() {}

              @Override
              public void onPodReturned(String queue, String occasion, Duration goneFor) {}

              @Override
              public void onStrayReply(String id, byte[] message) {
                strays.add(id);
              }
            });
    rig.own(() -> client.close(soon()));
  }

  @Test
  void aRequestArrivesWithItsHeadAndItsReplyComesBack() {
    Pod pod = new Pod(2);
    Events caller = send(QUEUE, null, null);
    ServerExchange request = next(pod.requests);

    assertThat(request.request()).isEqualTo(REQUEST);
    assertThat(request.headers()).isEqualTo(Map.of("tenant", "acme"));
    assertThat(request.tracingHeader("traceparent")).isEqualTo("00");
    assertThat(request.valueMask()).isEqualTo(5);
    assertThat(request.deadline()).isPresent();
    assertThat(request.streamTerms()).isNull();
    request.reply(REPLY, false);
    assertThat(((Frame.Message) next(caller.all)).bytes()).isEqualTo(REPLY);
  }

  @Test
  void aRequestForAMissingQueueEndsAtOnce() {
    assertThat(next(send(new Address("suite.none", Address.Kind.POD), null, null).all))
        .isEqualTo(Ending.Plain.NO_QUEUE);
  }

  @Test
  void aReplyAfterTheDeadlineIsAStray() {
    Pod pod = new Pod(2);
    Events caller = send(QUEUE, null, null);
    ServerExchange request = next(pod.requests);

    caller.exchange.expire();
    request.reply(REPLY, false);

    assertThat(next(strays)).isEqualTo(caller.exchange.id());
    assertThat(caller.all).containsExactly(Ending.Plain.TIMED_OUT);
  }

  @Test
  void closingAnExchangeTellsThePod() {
    Pod pod = new Pod(2);
    Events caller = send(QUEUE, null, null);
    Events heard = new Events(null);
    start(next(pod.requests), heard);

    caller.exchange.close();

    assertThat(next(heard.all)).isEqualTo(Ending.Plain.CANCELLED);
    assertThat(caller.all).isEmpty();
  }

  @Test
  void itemsGoOneWayAndCreditTheOther() {
    Pod pod = new Pod(1);
    Events caller = send(QUEUE, null, new Credit(1, 100));
    ServerExchange request = next(pod.requests);
    Events heard = new Events(null);
    start(request, heard);
    request.beginStream(true);

    assertThat(request.streamTerms())
        .isEqualTo(new StreamTerms(new Credit(1, 100), true, true, null));
    request.sendWhenReady(
        () -> new Frame.Items(0, List.of(FORMAT.item(json -> json.writeNumber(7))), false, null));
    assertThat(((Frame.Items) next(caller.all)).items()).map(Slice::toString).containsExactly("7");
    caller.exchange.credit(new Credit(9, 200, 1, true, false));
    assertThat(next(heard.all)).isEqualTo(new Credit(9, 200, 1, true, false));
    request.sendWhenReady(() -> new Frame.Items(1, List.of(), true, null));
    assertThat(next(caller.all)).isEqualTo(new Frame.Items(1, List.of(), true, null));

    send(QUEUE, null, null);
    assertThat(next(pod.requests))
        .as("an open stream does not count against the prefetch")
        .isNotNull();
  }

  @Test
  void aOneWayRequestEndsWhenItIsStored() {
    Pod pod = new Pod(2);

    assertThat(next(send(QUEUE, Duration.ZERO, null).all)).isEqualTo(Ending.Plain.STORED);
    assertThat(next(pod.requests))
        .matches(request -> !request.wantsReply() && request.deadline().isEmpty());
  }

  @Test
  void aPodThatIsFullOrPausedGetsNothing() {
    Pod full = new Pod(1);
    send(QUEUE, null, null);
    next(full.requests);
    Pod paused = new Pod(5);
    paused.demand = Acceptor.Demand.PAUSED;
    paused.subscription.awaitLeaving(soon());
    Pod free = new Pod(5);

    Stream.generate(() -> send(QUEUE, null, null)).limit(4).forEach(sent -> next(free.requests));

    assertThat(full.requests).isEmpty();
    assertThat(paused.requests).isEmpty();
  }

  @Test
  void whatALostPodHadNotFinishedGoesToAnotherWithItsHistory() {
    Pod lost = new Pod(2);
    send(QUEUE, null, null);
    send(QUEUE, null, null);
    next(lost.requests).close();
    next(lost.requests);
    lost.subscription.close(soon());

    Pod other = new Pod(2);
    BlockingQueue<ServerExchange.History> history = new LinkedBlockingQueue<>();
    send(QUEUE, null, null);
    for (ServerExchange request : List.of(next(other.requests), next(other.requests))) {
      request.start(why -> {});
      request.checkHistory(false, history::add);
    }

    assertThat(List.of(next(history), next(history)))
        .containsExactlyInAnyOrder(
            ServerExchange.History.MAY_HAVE_RUN, ServerExchange.History.CLEAR);
  }

  @Test
  void aRequestThatIsGivenBackOrMovedAsideIsNotTakenForOneThatMayHaveRun() {
    Pod pod = new Pod(1);
    send(QUEUE, null, null);
    ServerExchange first = next(pod.requests);
    first.start(why -> first.close());
    first.giveBack(() -> {});
    ServerExchange second = next(pod.requests);
    second.start(why -> second.close());
    Awaitility.await().until(() -> second.canMoveAside("limited"));
    second.moveAside("limited", () -> {});
    ServerExchange third = next(pod.requests);

    assertThat(List.of(first, second, third))
        .extracting(
            ServerExchange::moves, ServerExchange::wasAside, ServerExchange::earlierDeliveries)
        .containsExactly(
            Assertions.tuple(0, false, 0L),
            Assertions.tuple(1, false, 0L),
            Assertions.tuple(2, true, 0L));
    send(QUEUE, null, null);
    assertThat(next(pod.requests).wasAside()).as("the served queue has room again").isFalse();
  }

  @Test
  void everyPodAnswersASearch() {
    List<Pod> pods = List.of(new Pod(1), new Pod(1));
    Events caller = send(new Address(QUEUE.queue(), Address.Kind.EVERY_POD), null, null);

    assertThat(pods)
        .allSatisfy(pod -> assertThat(((Frame.Message) next(caller.all)).bytes()).isEqualTo(REPLY));
  }

  @Test
  void closingTheTransportEndsItsExchangesAndRefusesNewOnes() {
    Pod pod = new Pod(2);
    Events sent = send(QUEUE, null, null);
    next(pod.requests);

    client.close(soon());

    assertThat(next(sent.all)).isEqualTo(new Ending.NoBroker("the runtime is closed", true));
    assertThat(next(send(QUEUE, null, null).all))
        .isEqualTo(new Ending.NoBroker("the runtime is closed", false));
  }

  private static void start(ServerExchange request, Events listener) {
    request.start(listener);
    request.checkHistory(
        true, history -> assertThat(history).isEqualTo(ServerExchange.History.CLEAR));
  }

  private long soon() {
    return scheduler.now() + SECONDS.toNanos(30);
  }

  private Events send(Address to, Duration delay, Credit credit) {
    Head head =
        new Head(
            new MethodName("Suite", "a"),
            false,
            Map.of("tenant", "acme"),
            Map.of("traceparent", "00"),
            5,
            soon(),
            delay,
            credit == null ? null : new StreamTerms(credit, true, true, null));
    Events events = new Events(client.open(Internals.newPermit(), to, head, REQUEST));
    events.exchange.start(events);
    return events;
  }

  private static <T> T next(BlockingQueue<T> queue) {
    try {
      return requireNonNull(queue.poll(30, SECONDS), "nothing came");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static final class Events implements Exchange.Listener {
    final BlockingQueue<Object> all = new LinkedBlockingQueue<>();
    final ClientExchange exchange;

    Events(ClientExchange exchange) {
      this.exchange = exchange;
    }

    @Override
    public void onFrame(Frame frame) {
      all.add(frame);
    }

    @Override
    public void onCredit(Credit credit) {
      all.add(credit);
    }

    @Override
    public void onClosed(Ending why) {
      all.add(why);
    }
  }

  private final class Pod implements Acceptor {
    final BlockingQueue<ServerExchange> requests = new LinkedBlockingQueue<>();
    final int prefetch;
    final Subscription subscription;
    volatile Demand demand = Demand.TAKING;

    Pod(int prefetch) {
      this.prefetch = prefetch;
      subscription =
          transport.serve(
              List.of(this), Set.of(QUEUE.queue()), () -> REPLY, new PodMemory(1 << 20));
      rig.own(() -> subscription.close(soon()));
      rig.own(() -> rig.deleteLater(subscription.queuesInUse()));
      assertThat(subscription.awaitServing(soon())).isNull();
    }

    @Override
    public Address address() {
      return QUEUE;
    }

    @Override
    public int handlers() {
      return prefetch;
    }

    @Override
    public int prefetch() {
      return prefetch;
    }

    @Override
    public Map<String, Integer> lines() {
      return Map.of("limited", 1);
    }

    @Override
    public Demand demand() {
      return demand;
    }

    @Override
    public void accept(ServerExchange exchange) {
      requests.add(exchange);
    }

    @Override
    public byte[] replyRefused(Encoding encoding, String cause) {
      throw new AssertionError(cause);
    }
  }
}
