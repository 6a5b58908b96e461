package dev.podrpc.internal.transport.amqp.publish;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Packs the requests of one batch that go to the same queue. It never waits for more. A pod that
 * does not know packs answers one with an error, and its requests are then sent again singly. Only
 * the writer's thread adds and flushes.
 */
final class RequestPacker {

  private static final Duration PAUSE = Duration.ofMinutes(1);

  /** How messages are published. */
  interface Output {
    void single(PendingRequest request, OutboundRequest content) throws IOException;

    /** The pack goes where its {@code first} request would. */
    void pack(OutboundRequest first, String id, long deadline, byte[] pack) throws IOException;
  }

  private record Held(PendingRequest request, OutboundRequest content, Pack.Member member) {}

  private final Output output;
  private final PendingRequests pending;
  private final int maxBytes;
  private final Map<String, List<Held>> batch = new HashMap<>();
  private final Cache<String, Boolean> paused =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(10_000)
          .expireAfterWrite(PAUSE)
          .build();

  /** Only for the queues that have needed more than the least. */
  private final Cache<String, PackAllowance> allowances =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(1000).build();

  // An entry of these two lasts until its requests have ended.
  private final Map<String, List<Held>> sent = new ConcurrentHashMap<>();
  private final Map<String, Integer> inFlight = new ConcurrentHashMap<>();

  RequestPacker(Output output, PendingRequests pending, int maxBytes) {
    this.output = output;
    this.pending = pending;
    this.maxBytes = maxBytes;
  }

  /** Holds a request until {@link #flush}. Returns false if it has to be sent by itself. */
  boolean add(PendingRequest request, OutboundRequest content) {
    Pack.Member member = new Pack.Member(request.id(), content.amqpHeaders(), content.body());
    List<Held> others = batch.getOrDefault(content.queue(), List.of());
    if (!member.isSmall() || !hasRoom(content.queue(), others.size())) {
      return false;
    }
    batch
        .computeIfAbsent(content.queue(), queue -> new ArrayList<>())
        .add(new Held(request, content, member));
    return true;
  }

  void flush() throws IOException {
    for (Map.Entry<String, List<Held>> queue : batch.entrySet()) {
      boolean packs = queue.getValue().size() > 1 && paused.getIfPresent(queue.getKey()) == null;
      for (List<Held> run : Pack.divide(queue.getValue(), Held::member, packs ? maxBytes : 0)) {
        if (run.size() == 1) {
          output.single(run.get(0).request(), run.get(0).content());
        } else {
          send(queue.getKey(), run);
        }
      }
    }
    batch.clear();
  }

  /** Acts on a reply that has a pack's own id. Returns false if the id is not that of a pack. */
  boolean refused(@Nullable String id) {
    List<Held> members = take(id);
    for (Held member : members) {
      paused.put(member.content().queue(), true);
      member.request().packed(null);
      pending.unwritten().add(new Outgoing.Again(member.request(), member.content()));
    }
    return !members.isEmpty();
  }

  /** The broker has returned a message, which may be a pack. */
  void returned(@Nullable String id) {
    take(id).forEach(member -> member.request().end(Ending.Plain.NO_QUEUE));
  }

  private boolean hasRoom(String queue, int held) {
    int taken = held + inFlight.getOrDefault(queue, 0);
    if (taken < PackAllowance.LEAST) {
      return true;
    }
    long now = System.nanoTime();
    return taken < allowances.get(queue, absent -> new PackAllowance(now)).limit(now);
  }

  private List<Held> take(@Nullable String id) {
    return Objects.requireNonNullElse(id == null ? null : sent.remove(id), List.of());
  }

  private void send(String queue, List<Held> run) throws IOException {
    String id = "pack-" + run.get(0).request().id();
    AtomicInteger unended = new AtomicInteger(run.size());
    sent.put(id, run);
    inFlight.merge(queue, run.size(), Integer::sum);
    Runnable ended =
        () -> {
          if (unended.decrementAndGet() == 0) {
            sent.remove(id);
            inFlight.computeIfPresent(
                queue, (key, count) -> count == run.size() ? null : count - run.size());
            PackAllowance allowance = allowances.getIfPresent(queue);
            if (allowance != null) {
              allowance.onEnded(run.size());
            }
          }
        };
    long deadline = run.get(0).content().deadline();
    List<Pack.Member> members = new ArrayList<>(run.size());
    AtomicBoolean timedOut = new AtomicBoolean();
    for (Held held : run) {
      held.request().packed(timedOut);
      held.request().whenEnded(ended);
      held.member()
          .headers()
          .put(WireHeaders.TIME_LEFT, OutboundRequest.millisUntil(held.content().deadline()));
      members.add(held.member());
      deadline = held.content().deadline() - deadline > 0 ? held.content().deadline() : deadline;
    }
    try {
      output.pack(run.get(0).content(), id, deadline, Pack.ofRequests(members));
    } catch (IllegalArgumentException tooLargeForTheBroker) {
      refused(id);
    }
  }
}
