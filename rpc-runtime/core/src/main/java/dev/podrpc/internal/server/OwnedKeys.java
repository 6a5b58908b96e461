package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.contract.KeyNames;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.KeyLease;
import dev.podrpc.internal.transport.Transport;
import dev.podrpc.internal.wire.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The session keys of one shared queue that this pod owns, and the calls that are using each. It
 * has a lease only while a server serves the queue's session methods.
 */
public final class OwnedKeys {
  private static final Logger log = LoggerFactory.getLogger(OwnedKeys.class);

  /** How an attempt to own a key ended. */
  public enum Result {
    OWNED,
    TAKEN,
    NOT_SERVED,
    DRAINING,
    FULL,
    NO_BROKER
  }

  private enum State {
    CLAIMING,
    OWNED,
    /** No call may start, and the key stays bound until those that are running have finished. */
    RELEASING,
    GONE
  }

  /** All its fields are guarded by the table's lock. */
  private static final class Entry {
    final String key;
    final String name;
    final Set<ServerCall> calls = new HashSet<>(2);
    State state = State.CLAIMING;
    Result refusal = Result.NO_BROKER;
    int waiters;

    /** Whether any claimant has been told that the pod owns it. */
    boolean isGranted;

    /** Whether the user's code has seen the key. Otherwise it would never release it. */
    boolean isKnown;

    Entry(String key, String name) {
      this.key = key;
      this.name = name;
    }
  }

  private final String queue;
  private final KeyOptions options;
  private final Scheduler scheduler;
  private final Executor actions;

  // The program's code bounds this list.
  private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();

  @GuardedBy("this")
  private final Map<String, Entry> entries = new HashMap<>();

  @GuardedBy("this")
  private final Map<String, Entry> byName = new HashMap<>();

  /** The lost keys whose listeners have yet to run. */
  private final Set<String> beingLost = ConcurrentHashMap.newKeySet();

  private volatile @Nullable KeyLease lease;
  private volatile BooleanSupplier isDraining = () -> false;

  OwnedKeys(String queue, KeyOptions options, Scheduler scheduler, Executor actions) {
    this.queue = queue;
    this.options = options;
    this.scheduler = scheduler;
    this.actions = actions;
  }

  public String queue() {
    return queue;
  }

  /**
   * Makes this pod a key's owner, unless another is. It waits for the broker until the deadline.
   */
  public Result claim(String key, long deadline) {
    return claim(key, deadline, true);
  }

  /** As {@link #claim}, but the key is given up again if no method runs for it. */
  Result claimForCall(String key, long deadline) {
    return claim(key, deadline, false);
  }

  private Result claim(String key, long deadline, boolean isKnown) {
    Entry entry;
    synchronized (this) {
      KeyLease current = lease;
      Entry known = entries.get(key);
      if (current == null) {
        return Result.NOT_SERVED;
      } else if ((known == null || known.state == State.RELEASING) && isDraining.getAsBoolean()) {
        return Result.DRAINING;
      } else if (known == null && !hasRoom()) {
        return Result.FULL;
      }
      entry = known != null ? known : new Entry(key, KeyNames.session(queue, key));
      if (entry.state == State.RELEASING) {
        entry.state = State.OWNED;
        entry.isGranted = false;
      }
      entry.waiters++;
      entry.isKnown |= isKnown;
      if (known == null) {
        entries.put(key, entry);
        current.claim(entry.name, result -> onClaimed(entry, result));
      }
    }
    scheduler.await(entry, () -> isDecided(entry), deadline);
    synchronized (this) {
      entry.waiters--;
      if (entry.state == State.OWNED && isCertain()) {
        entry.isGranted = true;
        return Result.OWNED;
      }
      if (entry.state == State.OWNED && !entry.isGranted && entry.waiters == 0) {
        entry.state = State.RELEASING;
        unbindIfUnused(entry);
      }
      return entry.refusal;
    }
  }

  /**
   * Gives a key up. Unless other handlers are using it, this waits until it is free, or the
   * deadline.
   */
  public void release(String key, long deadline) {
    RequestLifetime releasing = CallContext.current().lifetime();
    AtomicBoolean isFree = new AtomicBoolean();
    synchronized (this) {
      Entry entry = entries.get(key);
      if (entry == null || entry.state == State.CLAIMING) {
        return;
      }
      entry.state = State.RELEASING;
      entry.calls.removeIf(
          call -> call.lifetime().equals(releasing) || call.method().descriptor().hasStream());
      if (!entry.calls.isEmpty()) {
        return;
      }
      unbind(
          entry,
          () -> {
            isFree.set(true);
            Threads.signal(isFree);
          });
    }
    scheduler.await(isFree, isFree::get, deadline);
  }

  public synchronized boolean owns(String key) {
    Entry entry = entries.get(key);
    return entry != null && entry.state == State.OWNED && isCertain();
  }

  public synchronized Set<String> keys() {
    return entries.values().stream()
        .filter(entry -> entry.state == State.OWNED)
        .map(entry -> entry.key)
        .collect(Collectors.toUnmodifiableSet());
  }

  public void onLost(Consumer<String> listener) {
    listeners.add(listener);
  }

  /** Why keys cannot be claimed, or null if they can or none are served. */
  public @Nullable BrokerProblem problem() {
    KeyLease current = lease;
    return current == null ? null : current.problem();
  }

  public int limit() {
    return options.maxKeys();
  }

  /** Starts the lease. {@code answer} is what callers who look for an owner are told. */
  void open(Transport transport, byte[] answer, BooleanSupplier draining, Runnable countLost) {
    isDraining = draining;
    lease =
        transport.lease(
            options.lease(),
            new KeyLease.Holder() {
              @Override
              public byte @Nullable [] answer(String name) {
                return ownsName(name) ? answer : null;
              }

              @Override
              public void lostAll() {
                loseAll(countLost);
              }
            });
  }

  @Nullable BrokerProblem awaitReady(long deadline) {
    return requireNonNull(lease).awaitReady(deadline);
  }

  /** Frees every key, and tells no listener. */
  void close(long deadline) {
    KeyLease closing;
    synchronized (this) {
      closing = lease;
      lease = null;
      List.copyOf(entries.values()).forEach(this::forget);
    }
    if (closing != null) {
      closing.close(deadline);
    }
  }

  synchronized int count() {
    return byName.size();
  }

  /** A session that began now would be taken for the lost one, and cleaned up. */
  boolean isBeingLost(String key) {
    return beingLost.contains(key);
  }

  synchronized boolean hasRoom() {
    return entries.size() < options.maxKeys();
  }

  /**
   * Lets a call's handler start if this pod owns its key, and notes that the call is using the key.
   */
  boolean enter(String key, ServerCall call) {
    Entry entry;
    synchronized (this) {
      if (!owns(key)) {
        return false;
      }
      entry = requireNonNull(entries.get(key));
      entry.calls.add(call);
    }
    call.hold(Holds.Until.WORK_IS_GIVEN_UP, () -> leave(entry, call));
    return true;
  }

  private synchronized void leave(Entry entry, ServerCall call) {
    entry.calls.remove(call);
    entry.isKnown |= !call.didNotRun();
    if (!entry.isKnown && entry.calls.isEmpty() && entry.state == State.OWNED) {
      entry.state = State.RELEASING;
    }
    unbindIfUnused(entry);
  }

  @GuardedBy("this")
  private void unbindIfUnused(Entry entry) {
    if (entry.calls.isEmpty() && entry.state == State.RELEASING) {
      unbind(entry, () -> {});
    }
  }

  private void onClaimed(Entry entry, KeyLease.Claim result) {
    synchronized (this) {
      if (entry.state != State.CLAIMING) {
        return;
      }
      if (result != KeyLease.Claim.WON) {
        entry.refusal = result == KeyLease.Claim.TAKEN ? Result.TAKEN : Result.NO_BROKER;
        forget(entry);
      } else if (entry.waiters == 0) {
        unbind(entry, () -> {}); // Its claimants have been told that it failed.
      } else {
        entry.state = State.OWNED;
        byName.put(entry.name, entry);
      }
    }
    if (!Thread.holdsLock(this)) { // With the lock, this is the claimant, which has yet to wait.
      Threads.signal(entry);
    }
  }

  private void loseAll(Runnable countLost) {
    List<String> lost = new ArrayList<>();
    List<ServerCall> calls = new ArrayList<>();
    synchronized (this) {
      for (Entry entry : List.copyOf(entries.values())) {
        if (entry.state == State.OWNED) {
          lost.add(entry.key);
          beingLost.add(entry.key);
        }
        if (entry.state != State.CLAIMING) {
          calls.addAll(entry.calls);
          forget(entry);
        }
      }
    }
    if (!lost.isEmpty()) {
      log.warn(
          "The pod was away for longer than keyLease, and has lost {} keys of {}",
          lost.size(),
          queue);
    }
    actions.execute(() -> calls.forEach(ServerCall::onKeyLost));
    actions.execute(
        () ->
            lost.forEach(
                key -> {
                  tellLost(key);
                  beingLost.remove(key);
                  countLost.run();
                }));
  }

  private void tellLost(String key) {
    for (Consumer<String> listener : listeners) {
      try {
        listener.accept(key);
      } catch (Throwable thrown) {
        log.warn("A listener of onLost threw for the key {}", Text.quote(key), thrown);
      }
    }
  }

  @GuardedBy("this")
  private void unbind(Entry entry, Runnable done) {
    forget(entry);
    requireNonNull(lease).release(entry.name, done);
  }

  @GuardedBy("this")
  private void forget(Entry entry) {
    entry.state = State.GONE;
    entries.remove(entry.key);
    byName.remove(entry.name);
  }

  private synchronized boolean isDecided(Entry entry) {
    return entry.state != State.CLAIMING
        && (entry.state != State.OWNED || isCertain() || problem() != null);
  }

  private synchronized boolean ownsName(String name) {
    Entry entry = byName.get(name);
    return entry != null && owns(entry.key);
  }

  private boolean isCertain() {
    KeyLease current = lease;
    return current != null && current.isCertain();
  }
}
