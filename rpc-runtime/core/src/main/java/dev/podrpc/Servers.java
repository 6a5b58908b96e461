package dev.podrpc;

import dev.podrpc.generated.Binding;
import dev.podrpc.internal.amqp.Problem;
import dev.podrpc.internal.health.Checks;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The servers of one runtime. No two serve one queue. */
final class Servers {
  private final Parts parts;
  private final Checks checks;
  private final List<RpcServer> open = new CopyOnWriteArrayList<>();
  private boolean closed;

  Servers(Parts parts) {
    this.parts = parts;
    checks =
        new Checks(
            parts.ticker,
            parts.settings.healthInterval,
            parts.settings.healthTimeout,
            () -> open.forEach(server -> server.inbox().recheck()));
  }

  Checks checks() {
    return checks;
  }

  List<RpcServer> all() {
    return List.copyOf(open);
  }

  RpcServer serve(List<Binding> bindings) {
    RpcServer server = start(Routes.of(bindings, parts, checks));
    Problem problem =
        server.inbox().awaitServing(System.nanoTime() + parts.settings.startTimeout.toNanos());
    if (problem != null) {
      server.close();
      throw new BrokerUnavailableException(
          "RpcRuntime.serve", String.join(", ", server.queues()), problem.text(), false, false);
    }
    return server;
  }

  /** Intake stops everywhere first, so that no server takes work while another finishes. */
  void close(long deadline) {
    synchronized (this) {
      closed = true;
    }
    open.forEach(server -> server.inbox().stopIntake());
    open.forEach(server -> server.close(deadline));
    checks.close();
  }

  private synchronized RpcServer start(List<Routes> routes) {
    if (closed) {
      throw new IllegalStateException("the runtime is closed");
    }
    for (Routes each : routes) {
      if (open.stream().anyMatch(server -> server.queues().contains(each.queue()))) {
        throw new IllegalStateException(
            "this runtime serves the queue "
                + each.queue()
                + " already: give all its contracts to one call of serve");
      }
    }
    RpcServer server = new RpcServer(routes, parts, checks::allPass, open::remove);
    open.add(server);
    return server;
  }
}
