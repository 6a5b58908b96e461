package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.rabbitmq.client.AMQP;
import dev.podrpc.internal.rules.QueueNameRules;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.QueueType;
import dev.podrpc.internal.transport.amqp.consume.SideQueueNames.Side;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The side queues of one served queue. A request that cannot start waits in one of them, so that it
 * does not hold up those behind it. Each is made when it is first needed. Its pod tells the others,
 * and a pod that connects later looks for those that exist. Only the reconnect loop's thread
 * declares and consumes them.
 */
final class SideQueues {
  private final QueueSpec spec;
  private final Intake intake;
  private final Map<String, QueueSubscription> consumed = new ConcurrentHashMap<>();

  // The tree of names bounds these.
  private final Set<Side> declared = ConcurrentHashMap.newKeySet();
  private final Set<Side> needed = ConcurrentHashMap.newKeySet();
  private final Set<Side> announced = ConcurrentHashMap.newKeySet();

  @GuardedBy("this")
  private @Nullable SideQueueNames names;

  private volatile boolean isRefused;
  private @Nullable AmqpConnection connection;
  private boolean hasLooked;
  private long retryAt;

  SideQueues(QueueSpec spec, Intake intake) {
    this.spec = spec;
    this.intake = intake;
  }

  Collection<QueueSubscription> subscriptions() {
    return consumed.values();
  }

  Stream<String> names() {
    return Stream.concat(declared.stream().map(Side::name), consumed.keySet().stream()).distinct();
  }

  /** The side queue for a request. If that is not ready, this has it made, and returns null. */
  @Nullable String queueFor(String line, ServerExchange request) {
    Side side = tree().of(line, request);
    if (declared.contains(side)) {
      return side.name();
    }
    if (!isRefused && needed.add(side)) {
      spec.shared().wake().run();
    }
    return null;
  }

  /**
   * Whether all who take from the served queue use side queues. Those who do not would get no work.
   */
  boolean areKnownToAll() {
    QueueSubscription root = consumed.get(tree().root().name());
    Backlog.Sample side = root == null ? null : root.backlog().sample();
    Backlog.Sample main = intake.main().backlog().sample();
    return spec.isPerPod()
        || (side != null && main != null && side.consumers() >= main.consumers());
  }

  /** Another pod has begun to use a side queue, which may be one of another served queue. */
  void heardOf(String name) {
    Side side = name.startsWith(SideQueueNames.rootOf(spec.acceptor())) ? tree().named(name) : null;
    if (side != null && !declared.contains(side) && announced.add(side)) {
      spec.shared().wake().run();
    }
  }

  /** The broker has refused a copy, perhaps because someone has deleted its queue. */
  void forget(String name) {
    declared.removeIf(side -> side.name().equals(name));
  }

  void maintain(ServerLink link) throws IOException {
    if (!link.connection.equals(connection)) {
      connection = link.connection;
      declared.clear();
      isRefused = false;
      hasLooked = false;
      retryAt = System.nanoTime();
    }
    if (!hasLooked && !spec.isPerPod() && System.nanoTime() - retryAt >= 0) {
      hasLooked = true;
      if (exists(link, SideQueueNames.rootOf(spec.acceptor()))) {
        findFrom(link, tree().root());
      }
    }
    for (Side side : List.copyOf(announced)) {
      announced.remove(side);
      if (!use(link, side) && !isRefused) {
        lookAgainLater();
      }
    }
    for (Side side : List.copyOf(needed)) {
      if (use(link, side) && !spec.isPerPod()) {
        spec.shared()
            .control()
            .announce(
                link.connection,
                spec.acceptor().address().home(),
                new AMQP.BasicProperties.Builder()
                    .type(PodExchange.SIDE_QUEUE)
                    .messageId(side.name()));
      }
      needed.remove(side);
    }
    for (QueueSubscription each : consumed.values()) {
      if (!each.spec().hasLeft() || each.mayDeliver()) {
        each.maintain(link);
      }
    }
  }

  private void findFrom(ServerLink link, Side side) throws IOException {
    announced.add(side);
    for (Side child : tree().childrenOf(side)) {
      if (exists(link, child.name())) {
        findFrom(link, child);
      }
    }
  }

  private boolean exists(ServerLink link, String queue) throws IOException {
    if (!fits(queue)) {
      return false;
    }
    BrokerProblem refusal = link.connection.attempt(spare -> spare.queueDeclarePassive(queue));
    if (refusal != null && BrokerErrors.isQueueDown(refusal)) {
      lookAgainLater();
    }
    return refusal == null;
  }

  private void lookAgainLater() {
    hasLooked = false;
    retryAt = System.nanoTime() + SECONDS.toNanos(5);
  }

  private static boolean fits(String queue) {
    return QueueNameRules.bytes(queue) <= QueueNameRules.MAX_BYTES;
  }

  /** Declares and consumes a side queue, and those above it. Returns false if it cannot be used. */
  private boolean use(ServerLink link, Side side) throws IOException {
    if (declared.contains(side)) {
      return true;
    }
    if (isRefused || (side.parent() != null && !spec.isPerPod() && !use(link, side.parent()))) {
      return false;
    }
    BrokerProblem refusal =
        fits(side.name())
            ? declare(link, side.name())
            : new BrokerProblem("their names would be too long", true);
    if (refusal != null) {
      isRefused = refusal.refused();
      link.connection
          .warnings()
          .set(
              "the side queues of \"" + spec.name() + "\"",
              "they cannot be used, so urgent requests wait behind patient ones: "
                  + refusal.text());
      return false;
    }
    link.connection.warnings().clear("the side queues of \"" + spec.name() + "\"");
    if (side.prefetch() > 0) {
      QueueSpec sideSpec =
          new QueueSpec(spec.shared(), spec.acceptor(), side.name(), side.prefetch());
      QueueSubscription subscription =
          consumed.computeIfAbsent(side.name(), absent -> new QueueSubscription(sideSpec, intake));
      if (!sideSpec.hasLeft()) {
        subscription.maintain(link);
      }
      if (spec.isPerPod() && !subscription.isConsuming()) {
        return false;
      }
    }
    declared.add(side);
    return true;
  }

  private @Nullable BrokerProblem declare(ServerLink link, String name) throws IOException {
    if (spec.isPerPod()) { // Its consumer declares it.
      QueueSubscription own = consumed.get(name);
      BrokerProblem failure = own == null ? null : own.failure();
      if (failure != null && failure.refused()) {
        consumed.remove(name);
      }
      return failure;
    }
    Map<String, Object> arguments = spec.arguments(link.connection);
    QueueType type = intake.main().type().discover(link.connection, name, arguments);
    return link.connection.attempt(spare -> type.declare(spare, name, arguments));
  }

  /** A contract can have many methods, so the names are made only when one is needed. */
  private synchronized SideQueueNames tree() {
    if (names == null) {
      names = new SideQueueNames(spec.acceptor(), spec.shared().memory().limit());
    }
    return names;
  }
}
