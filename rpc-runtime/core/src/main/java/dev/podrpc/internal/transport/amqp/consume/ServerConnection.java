package dev.podrpc.internal.transport.amqp.consume;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.Subscription;
import dev.podrpc.internal.transport.Transport;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import dev.podrpc.internal.transport.amqp.ReconnectLoop;
import dev.podrpc.internal.wire.WireFormat;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The connection of one server. It keeps the server's queues consumed, and recovers from faults.
 */
public final class ServerConnection implements Subscription {
  private static final long HEAD_START_NANOS = MILLISECONDS.toNanos(400);

  private final String label;
  private final ReconnectLoop loop;
  private final List<Intake> intakes = new CopyOnWriteArrayList<>();
  private final QueueSpec.Shared shared;
  private final ControlQueue control;
  private final Object progress = new Object();

  /** Starts to connect. See {@link Transport#serve}. */
  public ServerConnection(
      BrokerOptions options,
      WireFormat format,
      Scheduler scheduler,
      List<Acceptor> queues,
      Set<String> names,
      Supplier<byte[]> report,
      PodMemory memory) {
    control =
        new ControlQueue(
            names,
            new OpenExchanges(scheduler),
            report,
            name -> intakes.forEach(each -> each.sides().heardOf(name)),
            queues.get(0)::replyRefused);
    label = "serves " + queues.get(0).address().queue();
    loop = new ReconnectLoop(options, scheduler, label, new ConnectionListener());
    shared = new QueueSpec.Shared(options, format, scheduler, control, memory, loop::wake);
    // A pod must be reachable before it starts a user's session, so its own queue comes first.
    queues.stream()
        .sorted(Comparator.comparing(queue -> !queue.address().isPerPod()))
        .forEach(this::addIntake);
    loop.start(true);
  }

  @Override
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

  @Override
  public void add(Acceptor pool) {
    addIntake(pool);
    loop.wake();
  }

  @Override
  public void refresh() {
    loop.wake();
  }

  @Override
  public void awaitLeaving(long deadline) {
    loop.wake();
    Threads.await(
        progress,
        () ->
            loop.problem() != null
                || subscriptions().noneMatch(each -> each.mayDeliver() && !each.spec().isWanted()),
        deadline);
  }

  @Override
  public int awaitFinished(long deadline) {
    long start = System.nanoTime();
    Threads.await(
        progress,
        () -> subscriptions().allMatch(each -> isEmptyIfOwn(each, start)) && unfinished() == 0,
        deadline);
    return unfinished();
  }

  @Override
  public void close(long deadline) {
    loop.close(deadline);
    intakes.forEach(each -> each.claims().close(deadline));
  }

  @Override
  public String label() {
    return label;
  }

  @Override
  public @Nullable BrokerProblem connectionProblem() {
    return loop.problem();
  }

  @Override
  public List<String> warnings() {
    return Stream.concat(
            loop.warnings().stream(),
            intakes.stream().flatMap(each -> each.claims().warnings().stream()))
        .toList();
  }

  @Override
  public List<String> queuesInUse() {
    return intakes.stream()
        .flatMap(each -> Stream.concat(Stream.of(each.spec().name()), each.sides().names()))
        .toList();
  }

  @Override
  public Status status(Acceptor queue) {
    return intakes.stream()
        .filter(each -> each.spec().acceptor().equals(queue))
        .findAny()
        .map(
            served ->
                new Status(
                    served.main().isConsuming(),
                    served.main().problem(),
                    served
                        .subscriptions()
                        .noneMatch(each -> each.mayDeliver() || each.taken().count() > 0)))
        .orElse(new Status(false, null, true));
  }

  private void addIntake(Acceptor queue) {
    intakes.add(
        new Intake(new QueueSpec(shared, queue, queue.address().queue(), queue.prefetch())));
  }

  private void forgetIfOver(Intake pool) throws IOException {
    if (pool.spec().hasLeft() && pool.subscriptions().allMatch(QueueSubscription::isOver)) {
      intakes.remove(pool);
      for (QueueSubscription each : pool.subscriptions().toList()) {
        each.close();
      }
      pool.claims().close(System.nanoTime());
    }
  }

  private @Nullable BrokerProblem problem() {
    BrokerProblem first = loop.problem();
    for (Intake each : intakes) {
      BrokerProblem problem =
          each.spec().isPool() && each.spec().hasLeft() ? null : each.main().problem();
      if (problem != null && each.main().failure() != null) {
        return problem; // Some brokers refuse a queue by closing the connection.
      }
      first = first == null ? problem : first;
    }
    return first;
  }

  /** A side queue that the pod still takes from is its own, and goes when the pod does. */
  private boolean isEmptyIfOwn(QueueSubscription queue, long since) {
    if (!queue.spec().isSide() || !queue.mayDeliver() || loop.problem() != null) {
      return true;
    }
    Backlog.Sample sample = queue.backlog().sample();
    return sample != null && sample.messages() == 0 && sample.takenAt() - since > 0;
  }

  private Stream<QueueSubscription> subscriptions() {
    return intakes.stream().flatMap(Intake::subscriptions);
  }

  private int unfinished() {
    return subscriptions().mapToInt(each -> each.taken().count()).sum();
  }

  /** Gives each new connection its writer and its consumers. */
  private final class ConnectionListener implements ReconnectLoop.Listener {
    private @Nullable ServerLink link;
    private boolean hasServed;
    private long openedAt;

    @Override
    public void opened(AmqpConnection connection) throws IOException {
      link = new ServerLink(connection);
      control.open(link);
      openedAt = System.nanoTime();
      // Otherwise a pause from the last connection could start a shared queue before the pod's own.
      subscriptions().forEach(QueueSubscription::endPause);
    }

    @Override
    public void maintain(AmqpConnection connection) throws IOException {
      boolean allServed = true;
      for (Intake each : intakes) {
        // At start-up a queue waits for those before it, so that a pod which fails to start
        // takes no work. After a reconnection it waits only a moment, and then recovers on its own.
        if (each.spec().hasLeft()
            ? each.main().mayDeliver()
            : allServed || (hasServed && System.nanoTime() - openedAt > HEAD_START_NANOS)) {
          each.main().maintain(requireNonNull(link));
          allServed &= each.main().problem() == null;
        }
        if (each.spec().hasLeft() || each.main().problem() == null) {
          each.sides().maintain(requireNonNull(link));
        }
        each.tendTakenRequests(connection);
        if (each.spec().isPool()) {
          forgetIfOver(each);
        }
      }
      hasServed |= allServed;
      Threads.signal(progress);
    }

    @Override
    public void closing() throws IOException, InterruptedException {
      requireNonNull(link).stop();
      for (QueueSubscription each : subscriptions().toList()) {
        each.close();
      }
    }

    @Override
    public void ended(BrokerProblem problem) throws InterruptedException {
      if (link != null) {
        link.stop();
        link = null;
      }
      Threads.signal(progress);
    }
  }
}
