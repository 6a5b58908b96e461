package dev.podrpc.internal.amqp.consume;

import dev.podrpc.internal.amqp.AmqpConnection;
import dev.podrpc.internal.amqp.BatchWriter;
import dev.podrpc.internal.amqp.BrokerOptions;
import dev.podrpc.internal.amqp.BrokerProblem;
import dev.podrpc.internal.amqp.ReconnectLoop;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The connection of one server. It keeps the server's queues consumed, and recovers from faults.
 */
public final class ServerConnection {
  private final String label;
  private final ReconnectLoop loop;
  private final List<QueueSubscription> subscriptions = new ArrayList<>();
  private final BooleanSupplier takesShared;
  private final ControlQueue control;

  private final Object progress = new Object();
  private volatile boolean drained;
  private volatile boolean stopped;

  /** A queue's state. {@code problem} is null if nothing is wrong, even if the pod has left it. */
  public record Status(String queue, boolean consuming, @Nullable BrokerProblem problem) {}

  /** Starts to connect. Shared queues are consumed while {@code takesShared} holds. */
  public ServerConnection(
      BrokerOptions options,
      Scheduler scheduler,
      List<QueueSpec> queues,
      ControlQueue control,
      BooleanSupplier takesShared) {
    this.control = control;
    this.takesShared = takesShared;
    label = "serves " + queues.get(0).name();
    loop = new ReconnectLoop(options, scheduler, label, new ConnectionListener());
    // A pod must be reachable before it starts a user's session, so its own queue comes first.
    queues.stream()
        .sorted(Comparator.comparing(queue -> queue.kind() != QueueSpec.Kind.PER_POD))
        .forEach(queue -> subscriptions.add(new QueueSubscription(queue, scheduler, loop::wake)));
    loop.start(true);
  }

  /** Waits until every queue is served, the broker refuses, or the deadline. Null means served. */
  public @Nullable BrokerProblem awaitServing(long deadline) {
    AtomicReference<@Nullable BrokerProblem> last = new AtomicReference<>();
    Threads.await(
        progress,
        () -> {
          BrokerProblem problem = problem();
          last.set(problem);
          return problem == null || problem.refused();
        },
        deadline);
    return last.get();
  }

  /** Acts on a change of {@code takesShared}. */
  public void recheck() {
    loop.wake();
  }

  /** Leaves the shared queues for good, and waits until the broker knows, or the deadline. */
  public void drain(long deadline) {
    drained = true;
    awaitLeaving(deadline);
  }

  /** Starts to leave every queue. */
  public void stopIntake() {
    stopped = true;
    loop.wake();
  }

  /** Leaves every queue, and waits for what was taken. Returns how many requests are unfinished. */
  public int leaveAndAwaitRequests(long deadline) {
    stopIntake();
    awaitLeaving(deadline);
    Threads.await(progress, () -> unfinished() == 0, deadline);
    return unfinished();
  }

  /** Writes the last replies, if that can be done by the deadline, and disconnects. */
  public void close(long deadline) {
    loop.close(deadline);
  }

  /** How this connection is named in health reports and in the broker. */
  public String label() {
    return label;
  }

  public boolean isDrained() {
    return drained || stopped;
  }

  public boolean hasFinishedSharedWork() {
    return isDrained()
        && subscriptions.stream()
            .filter(each -> !each.spec().isPerPod())
            .noneMatch(each -> each.mayDeliver() || each.unfinished() > 0);
  }

  /** Null while the connection is open and not blocked. */
  public @Nullable BrokerProblem connectionProblem() {
    return loop.problem();
  }

  /** What works less well than it could. */
  public List<String> warnings() {
    return loop.warnings();
  }

  public List<Status> statuses() {
    return subscriptions.stream()
        .map(
            each ->
                new Status(
                    each.spec().name(), each.isConsuming(), hasLeft(each) ? null : problemOf(each)))
        .toList();
  }

  private @Nullable BrokerProblem problemOf(QueueSubscription subscription) {
    String stuck = subscription.spec().receiver().stuck();
    return stuck != null
        ? new BrokerProblem(stuck, false).about(subscription)
        : subscription.problem(wants(subscription));
  }

  private @Nullable BrokerProblem problem() {
    BrokerProblem first = loop.problem();
    for (QueueSubscription each : subscriptions) {
      BrokerProblem problem = each.problem(wants(each));
      if (problem != null && each.failure() != null) {
        return problem; // Some brokers refuse a queue by closing the connection.
      }
      first = first == null ? problem : first;
    }
    return first;
  }

  private boolean wants(QueueSubscription subscription) {
    return !stopped
        && (subscription.spec().isPerPod()
            || (!drained && takesShared.getAsBoolean() && !isStuck(subscription)));
  }

  /** A pod whose own queue is stuck must not start new sessions either. */
  private boolean isStuck(QueueSubscription shared) {
    return subscriptions.stream()
        .filter(each -> each.equals(shared) || each.spec().isPerPod())
        .anyMatch(each -> each.spec().receiver().stuck() != null);
  }

  private boolean hasLeft(QueueSubscription subscription) {
    return isDrained() && !wants(subscription);
  }

  private void awaitLeaving(long deadline) {
    loop.wake();
    Threads.await(
        progress,
        () ->
            loop.problem() != null
                || subscriptions.stream().noneMatch(each -> each.mayDeliver() && !wants(each)),
        deadline);
  }

  private int unfinished() {
    return subscriptions.stream().mapToInt(QueueSubscription::unfinished).sum();
  }

  /** Gives each new connection its writer and its consumers. */
  private final class ConnectionListener implements ReconnectLoop.Listener {
    private @Nullable BatchWriter<ReplyWriter.Item> writer;
    private Consumer<ReplyWriter.Item> toWriterThread = item -> {};
    private boolean hasServed;

    @Override
    public void opened(AmqpConnection connection) throws IOException {

      // The prefetch bounds this queue.
      BlockingQueue<ReplyWriter.Item> queue = new LinkedBlockingQueue<>();
      writer = new BatchWriter<>(connection, queue, new ReplyWriter.Sink());
      toWriterThread = queue::add;
      control.open(connection, toWriterThread);
      // Otherwise a pause from the last connection could start a shared queue before the pod's own.
      subscriptions.forEach(QueueSubscription::endPause);
    }

    @Override
    public void maintain(AmqpConnection connection) throws IOException {
      boolean allServed = true;
      for (QueueSubscription each : subscriptions) {
        // At start-up a queue waits for those before it, so that a pod which fails to start
        // takes no work. After that, each queue recovers on its own.
        if ((hasServed || allServed || stopped) && (!hasLeft(each) || each.mayDeliver())) {
          each.maintain(
              connection, () -> wants(each), ServerConnection.this::isDrained, toWriterThread);
          allServed &= each.problem(wants(each)) == null;
        }
        each.tendTakenRequests(connection);
      }
      hasServed |= allServed;
      Threads.signal(progress);
    }

    @Override
    public void closing() throws IOException, InterruptedException {
      stopWriter();
      for (QueueSubscription each : subscriptions) {
        each.close();
      }
    }

    @Override
    public void ended(BrokerProblem problem) throws InterruptedException {
      stopWriter();
      Threads.signal(progress);
    }

    private void stopWriter() throws InterruptedException {
      if (writer != null) {
        writer.stop();
        writer = null;
      }
    }
  }
}
