package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.EventDelivery;
import dev.podrpc.internal.transport.EventFeed;
import dev.podrpc.internal.transport.Head;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.WireException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes each request of one queue from the transport. It answers those that need no handler. For
 * the others it makes a {@link ServerCall}, and admits that if it may run.
 */
final class ServedQueue implements Acceptor {
  private static final long WARNING_NANOS = SECONDS.toNanos(60);

  /**
   * What the queues of one runtime share. {@code streamPlaces} has a permit for each further
   * stream.
   */
  record Shared(
      ServerCall.Shared calls, BuiltInRoutes builtIn, KeyTables tables, Semaphore streamPlaces) {}

  private record Warning(String text, long at) {}

  private final Shared shared;
  private final ServerOptions options;
  private final Scheduler scheduler;
  private final Router router;
  private final HandlerQueue handlers;
  private final Spillway spillway;
  private final @Nullable EventFeed feed;
  private final Function<ServedQueue, Demand> demand;
  private final BooleanSupplier isDraining;
  private final ServerCall.Replier replier = this::reply;

  /** The calls that still hold something. */
  private final Set<ServerCall> calls = ConcurrentHashMap.newKeySet();

  private volatile @Nullable Warning lastUnreadable;

  ServedQueue(
      Shared shared,
      Router router,
      Executor threads,
      Function<ServedQueue, Demand> demand,
      BooleanSupplier isDraining) {
    this.isDraining = isDraining;
    this.shared = shared;
    this.router = router;
    this.demand = demand;
    options = shared.calls().options();
    scheduler = shared.calls().scheduler();
    handlers = new HandlerQueue(router.address(), shared, threads);
    spillway = handlers.newSpillway(router.address());
    feed = router.events() == null ? null : router.events().feed();
  }

  @Override
  public Address address() {
    return router.address();
  }

  @Override
  public @Nullable EventFeed feed() {
    return feed;
  }

  @Override
  public int handlers() {
    return options.handlers();
  }

  @Override
  public int prefetch() {
    return options.prefetch(address().isPerPod());
  }

  /** Every method is listed, since its requests may have been moved aside when it had a limit. */
  @Override
  public Map<String, Integer> lines() {
    Map<String, Integer> lines = new HashMap<>();
    for (ServerMethod method : router.methods()) {
      long limit = method.maxConcurrency();
      lines.put(
          method.descriptor().route().toString(),
          limit == 0 ? prefetch() : (int) Math.min(prefetch(), limit + 1 + limit / 4));
    }
    return lines;
  }

  @Override
  public Demand demand() {
    return demand.apply(this);
  }

  @Override
  public void accept(ServerExchange exchange) {
    accept(exchange, spillway);
  }

  /** Takes a request that came from this queue, or from one of its pools. */
  void accept(ServerExchange exchange, Spillway from) {
    Answer answer;
    try {
      answer = route(exchange, from);
    } catch (WireException e) {
      answer = answers(exchange).refusal(ErrorReason.BAD_REQUEST, e.getMessage());
    } catch (Throwable e) {
      answer = answers(exchange).failure(e, false);
    }
    if (answer != null) {
      send(exchange, answer);
    }
  }

  void refuse(ServerExchange exchange, ErrorReason reason, String message) {
    send(exchange, answers(exchange).refusal(reason, message));
  }

  private void send(ServerExchange exchange, Answer answer) {
    reply(exchange, answer, false);
    exchange.close();
  }

  /** An event has no caller, and an answer only if it has failed. */
  private void reply(ServerExchange exchange, Answer answer, boolean isQuick) {
    EventDelivery event = exchange.event();
    if (answer.reply() != null && event != null) {
      requireNonNull(router.events()).onFailure(event, answer, shared.calls().answers());
    } else if (answer.reply() != null) {
      exchange.reply(answer.reply(), isQuick);
    }
  }

  @Override
  public byte[] replyRefused(Encoding encoding, String cause) {
    return shared.calls().answers().replyRefused(address().queue(), encoding, cause);
  }

  /** Why no request can be handled at the moment, or null if they can. */
  @Nullable String stuck() {
    return handlers.stuck();
  }

  List<ServerMethod> methods() {
    return router.methods();
  }

  RecentActivity activity() {
    return handlers.activity();
  }

  HandlerQueue handlerQueue() {
    return handlers;
  }

  Collection<ServerCall> calls() {
    return calls;
  }

  /** Something that went wrong in the last minute and did not stop the queue. */
  Optional<String> warning() {
    return Optional.ofNullable(lastUnreadable)
        .filter(last -> scheduler.now() - last.at() < WARNING_NANOS)
        .map(last -> this + ": " + last.text());
  }

  @Override
  public String toString() {
    return "queue \"" + address().queue() + "\"";
  }

  /** Returns the answer to a request that needs no handler, or null if a call now owns it. */
  private @Nullable Answer route(ServerExchange exchange, Spillway from) {
    String unreadable = exchange.unreadable();
    if (unreadable != null) {
      lastUnreadable =
          new Warning(
              "a message was not read, because " + Text.oneLine(unreadable), scheduler.now());
      return answers(exchange)
          .loggedRefusal(
              ErrorReason.BAD_REQUEST, "the message was not read, because " + unreadable);
    }
    EventDelivery event = exchange.event();
    if (event != null) {
      return routeEvent(exchange, event, from);
    }
    Request request = shared.calls().answers().format().readRequest(exchange.request());
    RouteTable.Match<Router.Destination> match = router.match(request, exchange.valueMask());
    if (match == null) {
      String route = request.verb() + " " + request.uri().split("\\?", 2)[0];
      return answers(exchange)
          .refusal(ErrorReason.ROUTE_NOT_FOUND, "no route for " + Text.oneLine(route));
    }
    if (!(match.value() instanceof ServerMethod method)) {
      return new Answer(
          200,
          shared
              .builtIn()
              .answer(
                  (Router.BuiltIn) match.value(),
                  exchange.encoding(),
                  stuck() != null,
                  isDraining.getAsBoolean()),
          null);
    }
    start(exchange, from, method, request, match);
    return null;
  }

  private @Nullable Answer routeEvent(ServerExchange exchange, EventDelivery event, Spillway from) {
    Answers.Shared answers = shared.calls().answers();
    String requestId = Objects.toString(exchange.tracingHeader(Head.REQUEST_ID), "");
    Request request = answers.format().readEvent(exchange.request(), requestId);
    ServerMethod method = requireNonNull(router.events()).find(event, request.uri());
    if (method == null) {
      answers.metrics().count("podrpc.events.skipped", address().queue());
      return Answer.DONE;
    }
    start(exchange, from, method, request, new RouteTable.Match<>(method, List.of(), ""));
    return null;
  }

  private void start(
      ServerExchange exchange,
      Spillway from,
      ServerMethod method,
      Request request,
      RouteTable.Match<?> match) {
    ServerCall call =
        new ServerCall(shared.calls(), exchange, replier, from, method, request, match);
    calls.add(call);
    call.hold(
        method.lastHold(), () -> call.hold(Holds.Until.EXCHANGE_CLOSES, () -> calls.remove(call)));
    try {
      exchange.start(call);
      check(call);
    } catch (Throwable e) {
      call.fail(e);
    }
  }

  private void check(ServerCall call) {
    ServerExchange exchange = call.exchange();
    String mismatch = whyStreamsCannotWork(call.method().descriptor(), exchange);
    if (call.method().refusal() != null) {
      call.refuse(ErrorReason.TYPE_NOT_SENDABLE, call.method().refusal());
    } else if (mismatch != null) {
      call.refuse(ErrorReason.STREAM_NOT_ACCEPTED, mismatch);
    } else {

      exchange.checkHistory(call.mayRunAgain(), history -> admit(call, history));
    }
  }

  private static @Nullable String whyStreamsCannotWork(
      MethodDescriptor method, ServerExchange exchange) {
    StreamTerms terms = exchange.streamTerms();
    if (method.takesStream() != (terms != null && terms.input() != null)) {
      return method.name().full()
          + (method.takesStream()
              ? " takes a stream, which this caller does not send: that takes podrpc 0.3 and the current contract"
              : " takes no stream on this pod, and the caller sends one, so their contracts differ");
    }
    if (method.streams() && terms == null) {
      return method.name().full()
          + " returns a stream, which this caller cannot read: that takes podrpc 0.2 and the current contract";
    }
    return method.hasStream() && exchange.whyNoStreams() != null
        ? "the pod cannot send streams, because " + exchange.whyNoStreams()
        : null;
  }

  private void admit(ServerCall call, ServerExchange.History history) {
    switch (history) {
      case CLEAR -> handlers.add(call);
      case MAY_HAVE_RUN ->
          call.refuse(
              ErrorReason.OUTCOME_UNKNOWN,
              call.method().descriptor().name().full()
                  + " may have run on a pod that was lost, so it is not run again");
      case DUPLICATE ->
          call.refuse(
              ErrorReason.DUPLICATE,
              "a pod has claimed this delayed request already, so this copy is not run");
      case LOST_TOO_OFTEN -> {
        String why =
            "the request was lost with its pod %d times (maxDeliveries), and may be what stops those pods"
                .formatted(call.exchange().earlierDeliveries());
        call.end(null, () -> call.answers().loggedRefusal(ErrorReason.TOO_MANY_DELIVERIES, why));
      }
    }
  }

  private Answers answers(ServerExchange exchange) {
    return shared.calls().answers().forQueue(address().queue(), exchange);
  }
}
