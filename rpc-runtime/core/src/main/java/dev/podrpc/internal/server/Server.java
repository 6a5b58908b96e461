package dev.podrpc.internal.server;

import dev.podrpc.internal.contract.BoundMethod;
import dev.podrpc.internal.contract.Flaws;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.Subscription;
import dev.podrpc.internal.transport.Transport;
import dev.podrpc.internal.wire.ErrorReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The queues that were given to one call of {@code serve} or {@code subscribe}. It decides which of
 * them to take from.
 */
public final class Server {
  private static final Logger log = LoggerFactory.getLogger(Server.class);

  /** A queue's state. {@code problem} is null if nothing is wrong, even if the pod has left it. */
  public record Status(String queue, boolean consuming, @Nullable BrokerProblem problem) {}

  /** A server only moves down this list. */
  private enum Stage {
    SERVING,
    /** It has left its shared queues. */
    DRAINING,
    /** It has left all its queues. */
    CLOSING,
    CLOSED
  }

  private final Scheduler scheduler;
  private final Duration closeTimeout;
  private final BooleanSupplier isHealthy;
  private final DrainActions drainActions;
  private final Flaws flaws = new Flaws();
  private final Scheduler.Pool handlerThreads;
  private final List<ServedQueue> queues;
  private final List<Runnable> removeGauges;
  private final Subscription subscription;
  private final ServerKeys keys;

  // It is changed only under the lock.
  private volatile Stage stage = Stage.SERVING;

  /**
   * Starts to connect. {@code prepare} is first shown the queues, and throws if they may not be
   * served.
   */
  Server(
      ServedQueue.Shared shared,
      Transport transport,
      List<BoundMethod> methods,
      @Nullable EventQueue events,
      BooleanSupplier isHealthy,
      DrainActions drainActions,
      BiConsumer<List<Router>, ServerKeys> prepare) {
    this.drainActions = drainActions;
    ServerOptions options = shared.calls().options();
    Answers.Shared answers = shared.calls().answers();
    this.isHealthy = isHealthy;
    scheduler = shared.calls().scheduler();
    closeTimeout = options.closeTimeout();
    List<Router> routers =
        Router.of(
            methods,
            events,
            options,
            answers.format().mapper(),
            answers.metrics(),
            shared.tables(),
            flaws);
    keys = new ServerKeys(routers);
    prepare.accept(routers, keys);
    // The queues share their threads, so that an idle thread of one is used by the others.
    handlerThreads =
        scheduler.newPool(
            "handler",
            (int) Math.min(Integer.MAX_VALUE, (long) options.handlers() * routers.size()));
    Executor threads = Objects.requireNonNullElse(options.handlerExecutor(), handlerThreads);
    queues =
        routers.stream()
            .map(
                router ->
                    new ServedQueue(shared, router, threads, this::demandOf, this::isDraining))
            .toList();
    List<QueueLoad> loads =
        queues.stream().map(queue -> new QueueLoad(queue, shared.calls())).toList();
    removeGauges =
        loads.stream().map(load -> answers.metrics().watch(load, options.handlers())).toList();
    // A contract that has only per-pod methods is still looked for under its shared queue's name.
    Set<String> names = new LinkedHashSet<>(queues());
    methods.stream()
        .filter(method -> !method.descriptor().contract().isEvents())
        .forEach(
            method ->
                names.add(
                    method
                        .descriptor()
                        .contract()
                        .queues()
                        .withPrefix(options.queuePrefix())
                        .shared()));
    subscription =
        transport.serve(
            List.copyOf(queues),
            names,
            () ->
                shared
                    .builtIn()
                    .report(
                        methods,
                        keys,
                        QueueLoad.report(loads),
                        isDraining(),
                        queues.stream().anyMatch(queue -> queue.stuck() != null)),
            shared.calls().memory());
    keys.open(shared, transport, subscription, queues, this::isDraining);
  }

  /** Waits until all is served, the broker refuses, or the deadline. Null means served. */
  public @Nullable BrokerProblem awaitServing(long deadline) {
    BrokerProblem problem = subscription.awaitServing(deadline);
    return problem != null ? problem : keys.awaitReady(deadline);
  }

  public List<String> queues() {
    return queues.stream().map(queue -> queue.address().queue()).toList();
  }

  public Subscription subscription() {
    return subscription;
  }

  public List<Status> statuses() {
    return queues.stream().map(this::statusOf).toList();
  }

  /** What has gone wrong lately without stopping a queue. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(subscription.warnings());
    warnings.addAll(flaws.all());
    warnings.addAll(keys.warnings(subscription));
    queues.forEach(queue -> queue.warning().ifPresent(warnings::add));
    return warnings;
  }

  public boolean isDraining() {
    return stage != Stage.SERVING;
  }

  public boolean hasFinishedSharedWork() {
    return isDraining()
        && queues.stream()
            .allMatch(queue -> queue.address().isPerPod() || subscription.status(queue).isIdle())
        && keys.poolQueues().allMatch(pool -> subscription.status(pool).isIdle());
  }

  /**
   * Leaves the shared queues for good, and then runs the actions of {@code onDrain}. It waits for
   * both.
   */
  public void drain() {
    long deadline = scheduler.now() + closeTimeout.toNanos();
    advance(Stage.DRAINING);
    runDrainActions(deadline);
  }

  /** Leaves all queues, gives back what has not started, finishes the rest, and disconnects. */
  public void close() {
    close(scheduler.now() + closeTimeout.toNanos());
  }

  /** Closes a server that never began to serve. */
  public void abandon() {
    advance(Stage.CLOSING);
    close();
  }

  /** While the actions of {@code onDrain} run, the pod's own queues are still served. */
  void beginClosing() {
    advance(drainActions.isDone() ? Stage.CLOSING : Stage.DRAINING);
    queues.forEach(queue -> queue.handlerQueue().beginClosing());
  }

  ServerKeys keys() {
    return keys;
  }

  Stream<ServerMethod> methods() {
    return queues.stream().flatMap(queue -> queue.methods().stream());
  }

  /**
   * Leaves the shared queues, lets the actions of {@code onDrain} run, and then begins to leave the
   * pod's own.
   */
  void finishDraining(long deadline) {
    if (stage == Stage.DRAINING) {
      runDrainActions(deadline - reserve());
      advance(Stage.CLOSING);
    }
  }

  void close(long deadline) {
    beginClosing();
    finishDraining(deadline);
    long reserve = reserve();
    subscription.awaitLeaving(deadline - reserve);
    int unfinished = subscription.awaitFinished(deadline - reserve);
    scheduler.await(
        this,
        () ->
            Stream.concat(
                        sharedCalls(),
                        calls().filter(call -> !call.method().descriptor().streams()))
                    .noneMatch(call -> call.state() == ServerCall.State.STREAMING)
                && calls().noneMatch(ServerCall::awaitsReceipt),
        deadline - reserve);
    queues.forEach(queue -> queue.handlerQueue().close());
    if (unfinished > 0) {
      log.warn("Closing {} with {} requests unfinished (closeTimeout)", queues(), unfinished);
      giveBackWhatMayRunAgain(deadline - reserve / 2);
    }
    calls()
        .forEach(
            call ->
                call.end(
                    ServerCall.State.STREAMING,
                    () ->
                        call.answers()
                            .refusal(
                                ErrorReason.POD_CLOSED,
                                "the pod closed before the stream had ended")));
    subscription.close(deadline);
    keys.close(deadline);
    calls().forEach(ServerCall::onServerClosed);
    removeGauges.forEach(Runnable::run);
    handlerThreads.shutdownNow();
    advance(Stage.CLOSED);
  }

  boolean isClosed() {
    return stage == Stage.CLOSED;
  }

  /** How many places and calls it holds. */
  long held() {
    return queues.stream()
        .mapToLong(queue -> queue.handlerQueue().places().taken() + queue.calls().size())
        .sum();
  }

  /** A request that the pod has taken may still start a session, which the actions should see. */
  private void runDrainActions(long deadline) {
    subscription.awaitLeaving(deadline);
    scheduler.await(
        this,
        () -> drainActions.isDone() || hasFinishedSharedWork(),
        Math.min(deadline, scheduler.now() + reserve()));
    drainActions.runUntil(deadline);
  }

  /** If the broker took these back by itself, it would count them as lost with their pod. */
  private void giveBackWhatMayRunAgain(long deadline) {
    List<ServerCall> running =
        sharedCalls()
            .filter(ServerCall::mayRunAgain)
            .filter(
                call ->
                    call.state() == ServerCall.State.RUNNING
                        || call.state() == ServerCall.State.AWAITING_RESULT)
            .toList();
    running.forEach(call -> call.exchange().giveBack(() -> {}));
    scheduler.await(
        this,
        () -> running.stream().allMatch(call -> call.state() == ServerCall.State.ENDED),
        deadline);
  }

  /**
   * The last tenth of the time is kept for giving back what is unfinished, and for the last
   * replies.
   */
  private long reserve() {
    return closeTimeout.toNanos() / 10;
  }

  private Stream<ServerCall> sharedCalls() {
    return queues.stream()
        .filter(queue -> !queue.address().isPerPod())
        .flatMap(queue -> queue.calls().stream());
  }

  private Stream<ServerCall> calls() {
    return queues.stream().flatMap(queue -> queue.calls().stream());
  }

  private synchronized void advance(Stage next) {
    stage = stage.compareTo(next) < 0 ? next : stage;
    subscription.refresh();
  }

  private Acceptor.Demand demandOf(ServedQueue queue) {
    boolean isPerPod = queue.address().isPerPod();
    if (stage.compareTo(isPerPod ? Stage.CLOSING : Stage.DRAINING) >= 0) {
      return Acceptor.Demand.LEFT;
    }
    // A pod whose own queue is stuck must not start new sessions either.
    boolean isStuck =
        queues.stream()
            .anyMatch(
                each -> (each.equals(queue) || each.address().isPerPod()) && each.stuck() != null);
    return isPerPod || (isHealthy.getAsBoolean() && !isStuck)
        ? Acceptor.Demand.TAKING
        : Acceptor.Demand.PAUSED;
  }

  private Status statusOf(ServedQueue queue) {
    Subscription.Status status = subscription.status(queue);
    String stuck = queue.stuck();
    BrokerProblem problem =
        stuck != null ? new BrokerProblem(stuck, false).about(queue) : status.problem();
    return new Status(
        queue.address().queue(),
        status.isConsuming(),
        queue.demand() == Acceptor.Demand.LEFT ? null : problem);
  }
}
