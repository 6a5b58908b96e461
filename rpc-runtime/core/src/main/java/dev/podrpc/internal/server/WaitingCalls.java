package dev.podrpc.internal.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.Urgency;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one queue that wait for a place, and the order in which they get one. Urgent calls
 * go first. Calls that wait for different things are in different lines, so that none holds up
 * another.
 */
final class WaitingCalls {
  /** One start in so many goes to the call that has waited longest, so that none starves. */
  private static final int FAIR_TURN = 8;

  private record Key(String line, boolean isLarge, Urgency urgency) {}

  /** {@code order} is when it was sent, and {@code number} decides between equals. */
  private record Entry(ServerCall call, Line line, long order, long number) {}

  private static final class Line {
    final Urgency urgency;
    final LoadShedder shedder;
    final NavigableSet<Entry> entries =
        new TreeSet<>(
            (a, b) ->
                a.order() != b.order()
                    ? Long.signum(a.order() - b.order())
                    : Long.compare(a.number(), b.number()));

    Line(Urgency urgency, long now) {
      this.urgency = urgency;
      shedder = new LoadShedder(now);
    }

    NavigableSet<Entry> inTurn(long now) {
      return shedder.isOverloaded(now) ? entries.descendingSet() : entries;
    }
  }

  private final HandlerPlaces places;
  private final Scheduler scheduler;

  // The contracts bound the lines, and the transport bounds the calls.
  private final Map<Key, Line> lines = new ConcurrentHashMap<>();

  @GuardedBy("this")
  private final List<Line> busyLines = new ArrayList<>();

  @GuardedBy("this")
  private final Map<ServerCall, Entry> entries = new HashMap<>();

  @GuardedBy("this")
  private long arrivals;

  @GuardedBy("this")
  private long starts;

  @GuardedBy("this")
  private long lastOrder;

  @GuardedBy("this")
  private long busySince;

  WaitingCalls(HandlerPlaces places, Scheduler scheduler) {
    this.places = places;
    this.scheduler = scheduler;
    lastOrder = scheduler.now();
  }

  LoadShedder shedderOf(ServerCall call) {
    return lineOf(call).shedder;
  }

  /** Takes a call's places and returns true, or else has it wait. */
  synchronized boolean takePlacesOrWait(ServerCall call) {
    if (entries.isEmpty() && places.tryTake(call)) {
      return true;
    }
    // The times are estimates, so those that come straight from their callers keep their order.
    long order = call.exchange().sentAt();
    if (call.exchange().moves() == 0) {
      order = order - lastOrder > 0 ? order : lastOrder;
      lastOrder = order;
    }
    Line line = lineOf(call);
    busySince = entries.isEmpty() ? scheduler.now() : busySince;
    if (line.entries.isEmpty()) {
      busyLines.add(line);
    }
    Entry entry = new Entry(call, line, order, arrivals++);
    line.entries.add(entry);
    entries.put(call, entry);
    return false;
  }

  /** Removes the next call that can start, having taken its places. Returns null if none can. */
  synchronized @Nullable ServerCall takeNext() {
    if (entries.isEmpty()) {
      return null;
    }
    long now = scheduler.now();
    boolean isFairTurn = starts % FAIR_TURN == FAIR_TURN - 1;
    if (busyLines.size() > 1) {
      busyLines.sort(
          Comparator.comparing((Line line) -> isFairTurn ? Urgency.STORED : line.urgency)
              .thenComparingLong(line -> line.entries.first().order() - now));
    }
    for (Line line : busyLines) {
      ServerCall call = line.inTurn(now).first().call();
      if (places.tryTake(call)) {
        starts++;
        remove(call);
        return call;
      }
    }
    return null;
  }

  /** Returns false if the call is not waiting. */
  synchronized boolean remove(ServerCall call) {
    Entry entry = entries.remove(call);
    if (entry != null && entry.line().entries.remove(entry) && entry.line().entries.isEmpty()) {
      busyLines.remove(entry.line());
    }
    return entry != null;
  }

  /** For how many nanoseconds some call or other has been waiting. */
  synchronized long busyFor(long now) {
    return entries.isEmpty() ? 0 : now - busySince;
  }

  /** The calls of each line, with the lines and the calls that would start last at the front. */
  synchronized List<List<ServerCall>> lastFirst(long now) {
    List<Line> sorted = new ArrayList<>(busyLines);
    Set<Line> blocked = new HashSet<>();
    sorted.stream()
        .filter(line -> places.isAtOwnLimit(line.entries.first().call().method()))
        .forEach(blocked::add);
    sorted.sort(
        Comparator.comparing((Line line) -> blocked.contains(line))
            .thenComparing(line -> line.urgency)
            .reversed());
    return sorted.stream()
        .map(line -> line.inTurn(now).descendingSet().stream().map(Entry::call).toList())
        .toList();
  }

  private Line lineOf(ServerCall call) {
    ServerExchange exchange = call.exchange();
    Key key =
        new Key(
            call.method().line(),
            exchange.request().length > PodMemory.SMALL_BYTES,
            Urgency.of(exchange));
    Line known = lines.get(key);
    return known != null
        ? known
        : lines.computeIfAbsent(key, absent -> new Line(key.urgency(), scheduler.now()));
  }
}
