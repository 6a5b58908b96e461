package dev.podrpc.internal.transport.amqp.lease;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.KeyLease;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import dev.podrpc.internal.transport.amqp.ReconnectLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one lease alive, on a connection of its own, so that requests never hold up its renewal. It
 * carries out claims and releases in their order, and decides when the lease is lost.
 */
public final class LeaseConnection implements KeyLease {
  private static final int MAX_BATCH = 64;
  private static final long RENEW_NANOS = MILLISECONDS.toNanos(200);

  /** The pod lets go this much before the broker does. */
  private static final long MARGIN_NANOS = MILLISECONDS.toNanos(100);

  /** A claim, or a release if {@code claimed} is null. */
  private record Step(String name, @Nullable Consumer<Claim> claimed, Runnable released) {}

  private final Scheduler scheduler;
  private final Duration duration;
  private final Holder holder;
  private final ReconnectLoop loop;
  private final Object progress = new Object();

  // The holder's limit on keys bounds this queue.
  private final Queue<Step> steps = new ConcurrentLinkedQueue<>();
  private volatile long certainUntil = System.nanoTime();
  private volatile boolean isClosed;

  @GuardedBy("this")
  private boolean isConnected;

  /** When to give the lease up, if there is no connection then. */
  @GuardedBy("this")
  private OptionalLong givesUpAt = OptionalLong.empty();

  @GuardedBy("this")
  private boolean isGivenUp;

  /** Starts to connect. */
  public LeaseConnection(
      BrokerOptions options, Scheduler scheduler, Duration duration, Holder holder) {
    this.scheduler = scheduler;
    this.duration = duration;
    this.holder = holder;
    loop = new ReconnectLoop(options, scheduler, "keys", new ConnectionListener());
    loop.pauseAtMost(duration.dividedBy(10));
    loop.start(false);
  }

  @Override
  public void claim(String name, Consumer<Claim> done) {
    if (problem() != null) {
      done.accept(Claim.UNAVAILABLE);
    } else {
      add(new Step(name, done, () -> {}));
    }
  }

  @Override
  public void release(String name, Runnable done) {
    boolean isDown = problem() != null;
    add(new Step(name, null, isDown ? () -> {} : done));
    if (isDown) {
      done.run();
    }
  }

  @Override
  public boolean isCertain() {
    return certainUntil - System.nanoTime() > 0;
  }

  @Override
  public @Nullable BrokerProblem problem() {
    return loop.problem();
  }

  @Override
  public @Nullable BrokerProblem awaitReady(long deadline) {
    Threads.await(
        progress,
        () -> {
          BrokerProblem problem = problem();
          return problem == null || problem.refused();
        },
        deadline);
    return problem();
  }

  @Override
  public void close(long deadline) {
    isClosed = true;
    loop.close(deadline);
  }

  private void add(Step step) {
    steps.add(step);
    loop.wake();
  }

  /** Returns whether the lease was given up since the last connection. */
  private synchronized boolean onConnected() {
    isConnected = true;
    boolean wasGivenUp = isGivenUp;
    isGivenUp = false;
    return wasGivenUp;
  }

  private synchronized void onAttached() {
    givesUpAt = OptionalLong.empty();
  }

  /** The lease does not run while its node is down, so a node that is stopping sets no time. */
  private synchronized void onDisconnected(boolean startsClock) {
    isConnected = false;
    if (startsClock) {
      long at = System.nanoTime() + duration.toNanos() - MARGIN_NANOS;
      givesUpAt = OptionalLong.of(at);
      Future<?> unused = scheduler.at(at, () -> scheduler.inBackground(this::giveUpIfDue));
    }
    giveUpIfDue();
  }

  /** While there is a connection, the broker's answer decides. */
  private synchronized void giveUpIfDue() {
    if (!isConnected && givesUpAt.isPresent() && System.nanoTime() - givesUpAt.getAsLong() >= 0) {
      givesUpAt = OptionalLong.empty();
      isGivenUp = true;
      lose();
    }
  }

  private void lose() {
    certainUntil = System.nanoTime();
    if (!isClosed) {
      holder.lostAll();
    }
  }

  private final class ConnectionListener implements ReconnectLoop.Listener {
    private final Set<String> unwanted = new HashSet<>();
    private LeaseLayout layout = new LeaseLayout(duration);
    private boolean isLost;
    private long renewedAt;
    private @Nullable OwnerReplies replies;
    private @Nullable Attached attached;

    private record Attached(AmqpConnection connection, Channel channel, NameClaims claims) {}

    @Override
    public void opened(AmqpConnection connection) throws IOException {
      isLost |= onConnected();
      OwnerReplies answering = new OwnerReplies(connection, holder);
      replies = answering;
      Channel channel = connection.openChannel();
      if (!isLost && !layout.attach(connection, channel, answering::consume)) {
        isLost = true;
        lose();
      }
      if (isLost) {
        layout.delete(connection);
        layout = new LeaseLayout(duration);
        unwanted.clear();
        steps.removeIf(this::abandon);
        isLost = false;
        layout.attach(connection, channel, answering::consume);
      }
      attached = new Attached(connection, channel, new NameClaims(layout, channel, unwanted));
      onAttached();
      renew(channel);
      for (String name : List.copyOf(unwanted)) {
        connection.attempt(spare -> layout.unbind(spare, name)); // It may never have been bound.
        unwanted.remove(name);
      }
    }

    @Override
    public void maintain(AmqpConnection connection) throws IOException {
      Threads.signal(progress);
      Attached current = requireNonNull(attached);
      do {
        if (System.nanoTime() - renewedAt > RENEW_NANOS) {
          renew(current.channel());
        }
        takeSteps(current.claims());
      } while (!steps.isEmpty());
    }

    @Override
    public void closing() throws IOException, InterruptedException {
      requireNonNull(replies).stop();
      certainUntil = System.nanoTime();
      layout.delete(requireNonNull(attached).connection());
    }

    @Override
    public void ended(BrokerProblem problem) throws InterruptedException {
      onDisconnected(attached != null && !BrokerErrors.isShuttingDown(problem));
      attached = null;
      if (replies != null) {
        replies.stop();
        replies = null;
      }
      for (Step step = steps.poll(); step != null; step = steps.poll()) {
        if (step.claimed() == null) {
          unwanted.add(step.name());
        }
        abandon(step);
      }
      Threads.signal(progress);
    }

    private boolean abandon(Step step) {
      if (step.claimed() != null) {
        step.claimed().accept(Claim.UNAVAILABLE);
      }
      step.released().run();
      return true;
    }

    private void renew(Channel channel) throws IOException {
      renewedAt = System.nanoTime();
      layout.renew(channel);
      certainUntil = renewedAt + duration.toNanos() - MARGIN_NANOS;
    }

    /** Carries out the claims that are next, together, and then one release. */
    private void takeSteps(NameClaims claims) throws IOException {
      Map<String, Consumer<Claim>> batch = new LinkedHashMap<>();
      Step step = steps.peek();
      for (;
          step != null && step.claimed() != null && batch.size() < MAX_BATCH;
          step = steps.peek()) {
        batch.put(step.name(), step.claimed());
        steps.remove();
      }
      try {
        claims.claim(batch);
      } finally {
        batch.values().forEach(undecided -> undecided.accept(Claim.UNAVAILABLE));
      }
      if (step != null && step.claimed() == null) {
        claims.release(step.name());
        steps.remove().released().run();
      }
    }
  }
}
