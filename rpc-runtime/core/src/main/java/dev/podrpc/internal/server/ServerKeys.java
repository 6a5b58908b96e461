package dev.podrpc.internal.server;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.Subscription;
import dev.podrpc.internal.transport.Transport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The session keys and the pools of one server, from its start to its close. */
final class ServerKeys {
  private static final int MAX_KEYS_IN_REPORT = 100;

  private final List<OwnedKeys> keys;
  private final List<JoinedPools> pools;
  private final List<Runnable> removeGauges = new ArrayList<>();

  ServerKeys(List<Router> routers) {
    List<Placement> placements =
        routers.stream()
            .flatMap(router -> router.methods().stream())
            .flatMap(method -> Stream.ofNullable(method.placement()))
            .toList();
    keys =
        placements.stream()
            .filter(each -> each.kind().isSession())
            .map(Placement::keys)
            .distinct()
            .toList();
    pools =
        placements.stream()
            .filter(each -> !each.kind().isSession())
            .map(Placement::pools)
            .distinct()
            .toList();
  }

  boolean sharesKeysWith(ServerKeys other) {
    return !Collections.disjoint(keys, other.keys);
  }

  void open(
      ServedQueue.Shared shared,
      Transport transport,
      Subscription subscription,
      List<ServedQueue> queues,
      BooleanSupplier isDraining) {
    ServerMetrics metrics = shared.calls().answers().metrics();
    for (OwnedKeys each : keys) {
      each.open(
          transport,
          shared.builtIn().answer(Router.BuiltIn.PING, Encoding.JSON, false, false),
          isDraining,
          () -> metrics.count("podrpc.server.keys.lost", each.queue()));
      removeGauges.add(metrics.watch("podrpc.server.keys", each.queue(), each::count));
    }
    for (JoinedPools each : pools) {
      queues.stream()
          .filter(queue -> queue.address().queue().equals(each.queue()))
          .forEach(queue -> each.open(queue, subscription));
      removeGauges.add(
          metrics.watch("podrpc.server.pools", each.queue(), () -> each.joined().size()));
    }
  }

  /** Returns why keys cannot be claimed by the deadline, or null if they can. */
  @Nullable BrokerProblem awaitReady(long deadline) {
    return keys.stream()
        .flatMap(each -> Stream.ofNullable(each.awaitReady(deadline)))
        .findFirst()
        .orElse(null);
  }

  Stream<PoolQueue> poolQueues() {
    return pools.stream().flatMap(each -> each.queues().stream());
  }

  List<String> warnings(Subscription subscription) {
    Stream<BrokerProblem> ofKeys =
        keys.stream()
            .flatMap(
                each ->
                    Stream.ofNullable(each.problem())
                        .map(problem -> problem.about("the keys of " + each.queue())));
    Stream<BrokerProblem> ofPools =
        poolQueues()
            .flatMap(pool -> Stream.ofNullable(subscription.status(pool).problem()))
            .filter(BrokerProblem::refused);
    return Stream.concat(ofKeys, ofPools).map(BrokerProblem::text).toList();
  }

  int keyCount() {
    return keys.stream().mapToInt(OwnedKeys::count).sum();
  }

  List<String> firstKeys() {
    return keys.stream()
        .flatMap(each -> each.keys().stream())
        .sorted()
        .limit(MAX_KEYS_IN_REPORT)
        .toList();
  }

  List<String> poolNames() {
    return pools.stream().flatMap(each -> each.joined().stream()).sorted().toList();
  }

  synchronized void close(long deadline) {
    if (!removeGauges.isEmpty()) { // After the first close, another server may have the tables.
      keys.forEach(each -> each.close(deadline));
      pools.forEach(JoinedPools::close);
      removeGauges.forEach(Runnable::run);
      removeGauges.clear();
    }
  }
}
