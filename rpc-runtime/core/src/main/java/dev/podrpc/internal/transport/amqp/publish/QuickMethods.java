package dev.podrpc.internal.transport.amqp.publish;

import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Decides which requests may share a pack: those of methods that a pod has just called quick. */
final class QuickMethods {
  private final BrokerOptions options;

  // Names come from the program's code, which bounds this set.
  private final Set<MethodName> quick = ConcurrentHashMap.newKeySet();

  QuickMethods(BrokerOptions options) {
    this.options = options;
  }

  /**
   * A pack that an old pod refuses is sent again. On a shared queue, a new pod may have run it
   * first and crashed, so there the method must be idempotent.
   */
  boolean mayPack(OutboundRequest request) {
    boolean isSafe =
        switch (request.to().kind()) {
          case POD -> true;
          case SHARED, POOL -> request.head().idempotent() || options.packsAllRequests();
          case UNKNOWN, EVERY_POD, KEY, EXCHANGE -> false;
        };
    return isSafe && options.packsReplies() && quick.contains(request.head().method());
  }

  void set(MethodName method, boolean isQuick) {
    // A write on every call would make the cores contend for the set.
    if (isQuick && !quick.contains(method)) {
      quick.add(method);
    } else if (!isQuick && quick.contains(method)) {
      quick.remove(method);
    }
  }
}
