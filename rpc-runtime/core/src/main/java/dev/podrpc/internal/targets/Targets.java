package dev.podrpc.internal.targets;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.breaker.Breaker;
import dev.podrpc.internal.breaker.Phase;
import dev.podrpc.internal.wire.Text;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All the targets of a runtime. A target that is not used is evicted. Holds are kept separately, so
 * that a queue stays held open even after its breakers have been evicted.
 */
public final class Targets {
  private static final Logger log = LoggerFactory.getLogger(Targets.class);

  /** Hears of each change of any breaker. It must not block. */
  public interface Listener {
    void moved(String target, Phase from, Phase to, String cause);
  }

  /** The bounds on a runtime's breakers. */
  public record Limits(Duration idle, int targets, int keysPerQueue) {}

  record Setup(
      Policies policies,
      LongSupplier clock,
      MeterRegistry registry,
      TargetMeters.Names meterNames,
      Listener listener) {}

  private final Setup setup;
  private final Limits limits;
  private final Cache<String, Target> byName;
  private volatile boolean closed;

  // The cache calls in while it holds its own locks, so to avoid a deadlock this lock is never held
  // while calling the cache.
  @GuardedBy("this")
  private final Map<String, List<Target>> byQueue = new HashMap<>();

  @GuardedBy("this")
  private final Map<String, Map<Object, String>> holds = new LinkedHashMap<>();

  public Targets(
      String serviceName,
      Policies policies,
      Limits limits,
      LongSupplier clock,
      MeterRegistry registry,
      Listener listener) {
    this.setup = new Setup(policies, clock, registry, TargetMeters.Names.of(serviceName), listener);
    this.limits = limits;
    byName =
        Caffeine.newBuilder()
            .ticker(clock::getAsLong)
            .expireAfterAccess(limits.idle())
            .maximumSize(limits.targets())
            .executor(Runnable::run)
            // Runs before the name can be used again, so a new breaker never gets the old gauge.
            .<String, Target>evictionListener(
                (name, target, cause) -> retire(requireNonNull(target)))
            .build();
  }

  /** Returns the target of a queue and key. A queue that has too many keys uses its own target. */
  public Target get(String queue, @Nullable String key) {
    Target keyed = key == null ? null : find(queue + "#" + Text.oneLine(key), queue);
    return keyed != null ? keyed : requireNonNull(find(queue, queue));
  }

  /** Opens all the breakers of a queue, until every holder has released it. */
  public void hold(String queue, Object holder, String cause) {
    get(queue, null);
    synchronized (this) {
      holds.computeIfAbsent(queue, name -> new HashMap<>(2)).put(holder, cause);
      byQueue.getOrDefault(queue, List.of()).forEach(target -> target.breaker().hold(cause));
      if (holds.size() > limits.targets()) {
        String oldest = holds.keySet().iterator().next();
        log.warn("Too many queues are held open (maxBreakers), so {} is released", oldest);
        endHolds(oldest, "too many queues are held open");
      }
    }
  }

  public synchronized void release(String queue, Object holder, String cause) {
    Map<Object, String> holders = holds.get(queue);
    if (holders == null || holders.remove(holder) == null) {
      return;
    }
    if (holders.isEmpty()) {
      endHolds(queue, cause);
    } else {
      byQueue.getOrDefault(queue, List.of()).forEach(target -> applyHold(target));
    }
  }

  /** See {@link Breaker#targetReturned}. */
  public synchronized void returned(String queue, String occasion, Duration goneFor) {
    byQueue
        .getOrDefault(queue, List.of())
        .forEach(target -> target.breaker().targetReturned(occasion, goneFor.toNanos()));
  }

  /**
   * The state of every breaker, and of every queue that is held open. This does not count as a use.
   */
  public Map<String, Phase> phases() {
    evictIdle();
    Map<String, Phase> phases = new TreeMap<>();
    byName.asMap().forEach((name, target) -> phases.put(name, target.breaker().phase()));
    synchronized (this) {
      holds.keySet().forEach(queue -> phases.put(queue, Phase.OPEN));
    }
    return phases;
  }

  public long callsInFlight() {
    return byName.asMap().values().stream().mapToLong(Target::callsInFlight).sum();
  }

  public void evictIdle() {
    byName.cleanUp();
  }

  /** The time on the breakers' clock. */
  public long now() {
    return setup.clock().getAsLong();
  }

  /** How long a target may go unused before it is evicted. */
  public Duration idleTime() {
    return limits.idle();
  }

  /** Removes every meter. */
  public void close() {
    closed = true;
    byName.asMap().values().forEach(Target::retire);
  }

  @SuppressWarnings("NullAway") // The cache takes a null from its loader to mean "no entry".
  private @Nullable Target find(String name, String queue) {
    Target known = byName.getIfPresent(name);
    return known != null ? known : byName.get(name, absent -> create(name, queue));
  }

  private synchronized @Nullable Target create(String name, String queue) {
    List<Target> family = byQueue.computeIfAbsent(queue, absent -> new ArrayList<>(1));
    if (!name.equals(queue)
        && family.stream().filter(member -> !member.name().equals(queue)).count()
            >= limits.keysPerQueue()) {
      return null;
    }
    Target target = new Target(name, queue, setup);
    family.add(target);
    if (closed) {
      target.retire();
    }
    applyHold(target);
    return target;
  }

  private synchronized void applyHold(Target target) {
    holds.getOrDefault(target.queue(), Map.of()).values().stream()
        .findAny()
        .ifPresent(target.breaker()::hold);
  }

  @GuardedBy("this")
  private void endHolds(String queue, String cause) {
    holds.remove(queue);
    byQueue.getOrDefault(queue, List.of()).forEach(target -> target.breaker().release(cause));
  }

  private synchronized void retire(Target target) {
    target.retire();
    List<Target> family = requireNonNull(byQueue.get(target.queue()));
    family.remove(target);
    if (family.isEmpty()) {
      byQueue.remove(target.queue());
    }
  }
}
