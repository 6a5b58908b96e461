package dev.podrpc.internal.transport.amqp.consume;

import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.Subscription;
import dev.podrpc.internal.transport.Transport;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BatchWriter;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import dev.podrpc.internal.transport.amqp.ReconnectLoop;
import dev.podrpc.internal.wire.WireFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The connection of one server. It keeps the server's queues consumed, and recovers from faults.
 */
public final class ServerConnection implements Subscription {
  private final String label;
  private final ReconnectLoop loop;
  private final List<QueueSubscription> subscriptions = new ArrayList<>();

  private final ControlQueue control;

  private final Object progress = new Object();

  /** Starts to connect. See {@link Transport#serve}. */
  public ServerConnection(
      BrokerOptions options,
      WireFormat format,
      Scheduler scheduler,
      List<Acceptor> queues,
      Set<String> names,
      Supplier<byte[]> report) {
    control = new ControlQueue(names, new OpenExchanges(scheduler), report);
    label = "serves " + queues.get(0).address().queue();
    loop = new ReconnectLoop(options, scheduler, label, new ConnectionListener());
    // A pod must be reachable before it starts a user's session, so its own queue comes first.
    queues.stream()
        .map(queue -> new QueueSpec(queue, options, format, control))
        .sorted(Comparator.comparing(queue -> !queue.isPerPod()))
        .forEach(queue -> subscriptions.add(new QueueSubscription(queue, scheduler, loop::wake)));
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
                || subscriptions.stream()
                    .noneMatch(each -> each.mayDeliver() && !each.spec().isWanted()),
        deadline);
  }

  @Override
  public int awaitFinished(long deadline) {
    Threads.await(progress, () -> unfinished() == 0, deadline);
    return unfinished();
  }

  @Override
  public void close(long deadline) {
    loop.close(deadline);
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
    return loop.warnings();
  }

  @Override
  public Status status(Acceptor queue) {
    QueueSubscription served =
        subscriptions.stream()
            .filter(each -> each.spec().acceptor().equals(queue))
            .findAny()
            .orElseThrow();
    return new Status(
        served.isConsuming(), served.problem(), !served.mayDeliver() && served.unfinished() == 0);
  }

  private @Nullable BrokerProblem problem() {
    BrokerProblem first = loop.problem();
    for (QueueSubscription each : subscriptions) {
      BrokerProblem problem = each.problem();
      if (problem != null && each.failure() != null) {
        return problem; // Some brokers refuse a queue by closing the connection.
      }
      first = first == null ? problem : first;
    }
    return first;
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
        if (each.spec().hasLeft() ? each.mayDeliver() : hasServed || allServed) {
          each.maintain(connection, toWriterThread);
          allServed &= each.problem() == null;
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
