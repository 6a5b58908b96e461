package dev.podrpc.engine;

import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.thread.BoundedExecutor;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.ClientExchange;
import dev.podrpc.internal.transport.ClientTransport;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Head;
import dev.podrpc.internal.transport.KeyLease;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.Subscription;
import dev.podrpc.internal.transport.Transport;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * A transport with no sockets. Everything that crosses it passes, in order, through one serial
 * executor, which also owns the queues.
 */
final class MemoryBroker implements Transport {
  final Scheduler scheduler;
  private final BoundedExecutor<Runnable> wire;
  private final Map<String, Deque<MemoryCall>> queues = new ConcurrentHashMap<>();
  private final List<MemoryServer> servers = new CopyOnWriteArrayList<>();
  private final List<Caller> callers = new CopyOnWriteArrayList<>();
  private final AtomicLong ids = new AtomicLong();

  /** The lease that holds each name. */
  final Map<String, MemoryLease> leases = new ConcurrentHashMap<>();

  /** While this is set, all frames and credit are lost. */
  volatile boolean isLosing;

  MemoryBroker(Scheduler scheduler) {
    this.scheduler = scheduler;
    wire = new BoundedExecutor<>(1, scheduler.newPool("wire", 2), Runnable::run);
  }

  @Override
  public ClientTransport connect(ByteBudget memory, ClientTransport.Listener listener) {
    Caller caller = new Caller(listener);
    callers.add(caller);
    return caller;
  }

  /** Ends a time of loss, as a reconnection does. */
  void rejoin() {
    isLosing = false;
    later(() -> callers.forEach(caller -> caller.open.forEach(MemoryCall::rejoin)));
  }

  @Override
  public Subscription serve(
      List<Acceptor> acceptors, Set<String> names, Supplier<byte[]> report, PodMemory memory) {
    acceptors.forEach(each -> queues.putIfAbsent(each.address().queue(), new ArrayDeque<>()));
    MemoryServer server = new MemoryServer(this, acceptors, names, report);
    servers.add(server);
    server.refresh();
    return server;
  }

  @Override
  public KeyLease lease(Duration duration, KeyLease.Holder holder) {
    return new MemoryLease(this, holder);
  }

  void declare(String queue) {
    queues.putIfAbsent(queue, new ArrayDeque<>());
  }

  /** Runs a task after all that were given before it, and then delivers what can be delivered. */
  void later(Runnable task) {
    wire.submit(
        () -> {
          task.run();
          queues.values().forEach(this::deliver);
        });
  }

  void enqueue(MemoryCall call) {
    Deque<MemoryCall> queue =
        call.side == null
            ? queues.get(call.to.queue())
            : queues.computeIfAbsent(call.queue(), absent -> new ArrayDeque<>());
    if (call.to.kind() == Address.Kind.EVERY_POD) {
      servers.forEach(server -> server.report(call));
    } else if (leases.containsKey(call.to.queue())) {
      leases.get(call.to.queue()).answer(call);
    } else if (queue == null
        || (call.to.isPool() && servers.stream().noneMatch(server -> server.takes(call)))) {
      call.end(Ending.Plain.NO_QUEUE);
    } else {
      queue.add(call);
    }
  }

  /** Whether a request's queue is empty, and another server takes from it. */
  boolean isWantedBeyond(MemoryServer server, MemoryCall call) {
    return queues.get(call.queue()).isEmpty()
        && servers.stream().anyMatch(other -> !other.equals(server) && other.takes(call));
  }

  void remove(MemoryServer server, List<Acceptor> acceptors) {
    servers.remove(server);
    acceptors.stream()
        .map(Acceptor::address)
        .filter(Address::isPerPod)
        .map(Address::queue)
        .forEach(queues::remove);
  }

  private void deliver(Deque<MemoryCall> queue) {
    while (!queue.isEmpty()) {
      MemoryServer server =
          servers.stream().filter(each -> each.hasRoom(queue.peek())).findFirst().orElse(null);
      if (server == null) {
        return;
      }
      MemoryCall call = queue.remove();
      if (call.head.delay() != null || call.head.deadline() - scheduler.now() > 0) {
        // The servers take turns.
        servers.remove(server);
        servers.add(server);
        server.deliver(call);
      }
    }
  }

  /** One runtime's calling side. */
  final class Caller implements ClientTransport {
    final Listener listener;
    final Set<MemoryCall> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    Caller(Listener listener) {
      this.listener = listener;
    }

    @Override
    public ClientExchange open(Permit permit, Address to, Head head, byte[] request) {
      return new MemoryCall(
          MemoryBroker.this, this, String.valueOf(ids.incrementAndGet()), to, head, request);
    }

    @Override
    public BrokerProblem problem() {
      return closed ? BrokerProblem.CLOSED : null;
    }

    @Override
    public List<String> warnings() {
      return List.of();
    }

    @Override
    public void close(long deadline) {
      closed = true;
      open.forEach(call -> call.end(new Ending.NoBroker(BrokerProblem.CLOSED.text(), true)));
    }
  }
}
