package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.wire.ErrorReason;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Sends the calls that cannot start here back to the broker. It does so if they fill the prefetch
 * and so hide later requests, if another pod might start them, or if this pod is closing or stuck.
 */
final class Spillway {
  /** A pod that has been full for less than this is only busy. */
  private static final long PATIENCE_NANOS = MILLISECONDS.toNanos(100);

  private static final long FIRST_HOLD_NANOS = MILLISECONDS.toNanos(20);
  private static final long MAX_HOLD_NANOS = SECONDS.toNanos(5);

  private final Address queue;
  private final WaitingCalls waiting;
  private final HandlerPlaces places;
  private final Consumer<ServerCall> waitAgain;
  private final int crowdedAbove;
  private final int kept;
  private volatile long spillsUntil;

  /** The calls that have a place in the served queue's own prefetch, and are not leaving. */
  private final AtomicInteger inPrefetch = new AtomicInteger();

  /** {@code waitAgain} takes a call that the broker did not. */
  Spillway(
      Address queue,
      WaitingCalls waiting,
      HandlerPlaces places,
      int handlers,
      int prefetch,
      long now,
      Consumer<ServerCall> waitAgain) {
    this.queue = queue;
    spillsUntil = now;
    kept = Math.max(2, (prefetch - handlers) / 12);
    this.waiting = waiting;
    this.places = places;
    this.waitAgain = waitAgain;
    crowdedAbove = prefetch - Math.max(1, (prefetch - handlers) / 4);
  }

  /** The queue that its calls came from. */
  Address queue() {
    return queue;
  }

  void count(ServerCall call) {
    if (!call.exchange().wasAside()) {
      inPrefetch.incrementAndGet();
      call.hold(Holds.Until.RESULT_IS_READY, () -> inPrefetch.addAndGet(call.hasLeft() ? 0 : -1));
    }
  }

  /**
   * Moves calls aside until new requests can arrive again. More may be behind them in the broker,
   * so for a while it then moves all but a few of the least urgent line as they come.
   */
  void relieve(long now) {
    if (inPrefetch.get() > crowdedAbove && waiting.busyFor(now) >= PATIENCE_NANOS) {
      spillsUntil = now + PATIENCE_NANOS;
    }
    if (spillsUntil - now <= 0) {
      return;
    }
    int keep = kept;
    for (List<ServerCall> line : waiting.lastFirst(now)) {
      List<ServerCall> calls =
          line.stream()
              .filter(call -> call.spillway().equals(this) && !call.exchange().wasAside())
              .toList();
      if (line.stream().noneMatch(call -> call.spillway().equals(this))) {
        continue;
      }
      // One that has waited long would be behind later calls, and might run out of time unseen.
      List<ServerCall> fresh =
          calls.stream()
              .filter(call -> now - call.arrivedAt() < (call.givesUpAt() - call.arrivedAt()) / 20)
              .toList();
      moveAside(fresh, Math.max(fresh.size() - keep, inPrefetch.get() - crowdedAbove), now);
      moveAside(
          calls.stream().filter(call -> call.state() == ServerCall.State.WAITING).toList(),
          inPrefetch.get() - crowdedAbove,
          now);
      keep = Integer.MAX_VALUE;
    }
  }

  /** Moves the first few of some calls, in the order in which they were sent. */
  private void moveAside(List<ServerCall> calls, int count, long now) {
    calls.stream()
        .limit(Math.max(0, count))
        .sorted(Comparator.comparingLong(call -> call.exchange().sentAt() - now))
        .forEach(call -> moveAside(call, now));
  }

  private void moveAside(ServerCall call, long now) {
    ServerExchange exchange = call.exchange();
    boolean hasWaited = now - call.arrivedAt() >= PATIENCE_NANOS;
    // Moving a quick call costs as much as running it.
    if ((hasWaited || !call.method().isQuick()) && call.mayLeave(now)) {
      String line = call.method().line();
      if (exchange.canMoveAside(line)) {
        spillsUntil = now + PATIENCE_NANOS;
        send(call, ifKept -> exchange.moveAside(line, ifKept));
      } else if (hasWaited && places.isAtOwnLimit(call.method())) {
        send(
            call, exchange::giveBack); // It goes round its queue, and other methods get their turn.
      }
    }
  }

  /**
   * Gives back a waiting call that another pod might start. It may come straight back, and the
   * others may be just as busy, so each time it is held for longer.
   */
  void offer(ServerCall call, long now) {
    ServerExchange exchange = call.exchange();
    double hold =
        exchange.moves() == 0 && !places.isAtOwnLimit(call.method())
            ? 2 * PATIENCE_NANOS
            : Math.min(
                (double) MAX_HOLD_NANOS, FIRST_HOLD_NANOS * Math.pow(1.15, exchange.moves()));
    if (call.mayLeave(now)
        && (exchange.isHeldTooLong()
            || (now - call.arrivedAt() >= hold && exchange.isWantedElsewhere()))) {
      send(call, exchange::giveBack);
    }
  }

  /**
   * Gets rid of a waiting call, because the pod is leaving its queue. A pool may have no other pod,
   * so its calls go back to their callers, or else stay.
   */
  void giveBackWaiting(ServerCall call, long now) {
    if (queue.isPool()) {
      if (PoolQueue.mayBeTurnedAway(call.exchange())) {
        call.refuse(ErrorReason.KEY_NOT_HERE, PoolQueue.LEAVING);
      }
    } else if (call.mayLeave(now)) {
      send(call, call.exchange()::giveBack);
    }
  }

  /** Gives back a call that is not among the waiting ones. */
  void giveBack(ServerCall call) {
    leave(call, call.exchange()::giveBack);
  }

  private void send(ServerCall call, Consumer<Runnable> how) {
    if (waiting.remove(call)) {
      leave(call, how);
    }
  }

  private void leave(ServerCall call, Consumer<Runnable> how) {
    int place = call.exchange().wasAside() ? 0 : 1;
    if (call.leave()) {
      inPrefetch.addAndGet(-place);
      how.accept(
          () -> {
            if (call.stay()) {
              inPrefetch.addAndGet(place);
              waitAgain.accept(call);
            }
          });
    }
  }
}
