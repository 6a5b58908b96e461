package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.rabbitmq.client.AMQP;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;

/** The exchanges of one server that are open, so that a control message can find its own. */
public final class OpenExchanges {
  private static final int MAX_REMEMBERED = 10_000;
  private static final long MAX_REMEMBER_MILLIS = 60_000;

  private final Scheduler scheduler;

  // The pod bounds how many requests it holds.
  @GuardedBy("this")
  private final Map<CallId, CallerPeer> open = new HashMap<>();

  /**
   * Cancellations whose request has not arrived, each with the timer that forgets it. The request
   * may still be in the broker.
   */
  @GuardedBy("this")
  private final Map<CallId, Future<?>> early = new LinkedHashMap<>();

  public OpenExchanges(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Acts on one control message. {@code report} answers a search for pods. */
  public void dispatch(AMQP.BasicProperties message, byte[] body, Runnable report) {
    CallId call = CallId.of(message);
    if (call == null) {
      return;
    }
    switch (String.valueOf(message.getType())) {
      case PodExchange.CANCEL -> {
        long millisLeft = WireHeaders.number(message.getHeaders(), WireHeaders.TIME_LEFT);
        findOrRemember(call, Math.min(millisLeft, MAX_REMEMBER_MILLIS))
            .ifPresent(CallerPeer::cancelled);
      }
      case PodExchange.CREDIT ->
          findOrRemember(call, 0).ifPresent(caller -> caller.credited(message));
      case PodExchange.ITEMS ->
          findOrRemember(call, 0).ifPresent(caller -> caller.sent(message, body));
      case PodExchange.FIND -> report.run();
      default -> {} // It is from a later version.
    }
  }

  synchronized List<CallerPeer> all() {
    return List.copyOf(open.values());
  }

  /** Returns false if the call has been cancelled already, or an earlier delivery is streaming. */
  synchronized boolean add(CallId id, CallerPeer caller) {
    if (!early.isEmpty() && forget(id)) {
      return false;
    }
    return open.merge(id, caller, (earlier, later) -> earlier.isResumable() ? earlier : later)
        .equals(caller);
  }

  /** Runs an action, unless a later delivery of the request has taken this one's place. */
  synchronized void ifLatest(CallId id, CallerPeer caller, Runnable action) {
    if (caller.equals(open.get(id))) {
      action.run();
    }
  }

  synchronized void remove(CallId id, CallerPeer caller) {
    open.remove(id, caller);
  }

  private synchronized Optional<CallerPeer> findOrRemember(CallId id, long millis) {
    CallerPeer caller = open.get(id);
    if (caller == null && millis > 0 && !early.containsKey(id)) {
      if (early.size() == MAX_REMEMBERED) {
        forget(early.keySet().iterator().next());
      }
      early.put(id, scheduler.at(scheduler.now() + MILLISECONDS.toNanos(millis), () -> forget(id)));
    }
    return Optional.ofNullable(caller);
  }

  private synchronized boolean forget(CallId id) {
    Future<?> timer = early.remove(id);
    if (timer != null) {
      timer.cancel(false);
    }
    return timer != null;
  }
}
