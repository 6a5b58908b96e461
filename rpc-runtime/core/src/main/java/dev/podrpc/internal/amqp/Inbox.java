package dev.podrpc.internal.amqp;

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

/** A server's connection. It keeps the server's queues consumed, through any fault. */
public final class Inbox {
  private final Link link;
  private final List<Subscription> subscriptions = new ArrayList<>();
  private final BooleanSupplier takesShared;

  private final Object progress = new Object();
  private volatile boolean drained;
  private volatile boolean stopped;

  /** A queue's state. {@code problem} is null if it is as it should be, consuming or not. */
  public record Status(String queue, boolean consuming, @Nullable Problem problem) {}

  /** Starts to connect. Shared queues are consumed while {@code takesShared} holds. */
  public Inbox(Broker broker, String job, List<QueueSpec> queues, BooleanSupplier takesShared) {
    this.takesShared = takesShared;
    link = new Link(broker, job, new Owner());
    // A pod must be reachable before it starts a session, so its own queue comes first.
    queues.stream()
        .sorted(Comparator.comparing(queue -> queue.kind() != QueueSpec.Kind.PER_POD))
        .forEach(queue -> subscriptions.add(new Subscription(queue, link::wake)));
    link.start(true);
  }

  /** Waits until every queue is served, the broker refuses, or the deadline. Null means served. */
  public @Nullable Problem awaitServing(long deadline) {
    AtomicReference<@Nullable Problem> last = new AtomicReference<>();
    Threads.await(
        progress,
        () -> {
          Problem problem = problem();
          last.set(problem);
          return problem == null || problem.refused();
        },
        deadline);
    return last.get();
  }

  /** Acts on a change of {@code takesShared}. */
  public void recheck() {
    link.wake();
  }

  /** Leaves the shared queues for good, and waits until the broker knows, or the deadline. */
  public void drain(long deadline) {
    drained = true;
    awaitLeaving(deadline);
  }

  /** Starts to leave every queue. */
  public void stopIntake() {
    stopped = true;
    link.wake();
  }

  /** Leaves every queue, and waits for what was taken. Returns how many requests are unfinished. */
  public int finish(long deadline) {
    stopIntake();
    awaitLeaving(deadline);
    Threads.await(progress, () -> unfinished() == 0, deadline);
    return unfinished();
  }

  /** Writes the last replies, if that can be done by the deadline, and disconnects. */
  public void close(long deadline) {
    link.close(deadline);
  }

  public boolean isDrained() {
    return drained || stopped;
  }

  /** Null while the connection is open and not blocked. */
  public @Nullable Problem connectionProblem() {
    return link.problem();
  }

  public List<Status> statuses() {
    return subscriptions.stream()
        .map(
            each ->
                new Status(
                    each.spec().name(),
                    each.isConsuming(),
                    isLeft(each) ? null : each.problem(wants(each))))
        .toList();
  }

  private @Nullable Problem problem() {
    Problem first = link.problem();
    for (Subscription each : subscriptions) {
      Problem problem = each.problem(wants(each));
      if (problem != null && each.failure() != null) {
        return problem; // Some brokers refuse a queue by closing the connection.
      }
      first = first == null ? problem : first;
    }
    return first;
  }

  private boolean wants(Subscription subscription) {
    return !stopped
        && (subscription.spec().kind() == QueueSpec.Kind.PER_POD
            || (!drained && takesShared.getAsBoolean()));
  }

  private boolean isLeft(Subscription subscription) {
    return isDrained() && !wants(subscription);
  }

  private void awaitLeaving(long deadline) {
    link.wake();
    Threads.await(
        progress,
        () ->
            link.problem() != null
                || subscriptions.stream().noneMatch(each -> each.mayDeliver() && !wants(each)),
        deadline);
  }

  private int unfinished() {
    return subscriptions.stream().mapToInt(Subscription::unfinished).sum();
  }

  private final class Owner implements Link.Owner {
    private @Nullable Writer<Replies.Finished> writer;
    private Consumer<Replies.Finished> toWriter = finished -> {};
    private boolean hasServed;

    @Override
    public void opened(Session session) {
      // The prefetch bounds this queue.
      BlockingQueue<Replies.Finished> queue = new LinkedBlockingQueue<>();
      writer = new Writer<>(session, queue, new Replies.Sink());
      toWriter = queue::add;
      // A random pause left from the last connection could put a shared queue before the pod's own.
      subscriptions.forEach(Subscription::endPause);
    }

    @Override
    public void maintain(Session session) throws IOException {
      boolean allServed = true;
      for (Subscription each : subscriptions) {
        // A pod that may yet fail to start takes no work. Later, each queue goes on by itself.
        if ((hasServed || allServed || stopped) && (!isLeft(each) || each.mayDeliver())) {
          each.maintain(session, () -> wants(each), Inbox.this::isDrained, toWriter);
          allServed &= each.problem(wants(each)) == null;
        }
      }
      hasServed |= allServed;
      Threads.signal(progress);
    }

    @Override
    public void closing() throws IOException, InterruptedException {
      stopWriter();
      for (Subscription each : subscriptions) {
        each.close();
      }
    }

    @Override
    public void ended(Problem problem) throws InterruptedException {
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
