package dev.podrpc.engine;

import dev.podrpc.internal.thread.Threads;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.transport.Subscription;
import dev.podrpc.internal.transport.Urgency;
import dev.podrpc.internal.wire.Credit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One server's subscription to a {@link MemoryBroker}. */
final class MemoryServer implements Subscription {
  private static final int MAX_DELIVERIES = 3;

  private final MemoryBroker broker;
  private final List<Acceptor> acceptors;
  private final Set<String> names;
  private final Supplier<byte[]> report;

  /** The requests that go back to their queues if this server closes. */
  private final Set<Taken> unsettled = ConcurrentHashMap.newKeySet();

  private final Set<Taken> unfinished = ConcurrentHashMap.newKeySet();
  private final Future<?> polling;
  private volatile boolean closed;

  MemoryServer(
      MemoryBroker broker, List<Acceptor> acceptors, Set<String> names, Supplier<byte[]> report) {
    this.broker = broker;
    this.acceptors = new CopyOnWriteArrayList<>(acceptors);
    this.names = names;
    this.report = report;
    polling = broker.scheduler.every(Duration.ofMillis(500), this::refresh);
  }

  boolean takes(MemoryCall call) {
    return acceptorOf(call).isPresent();
  }

  boolean hasRoom(MemoryCall call) {
    long held = unsettled.stream().filter(taken -> taken.queue.equals(call.queue())).count();
    return acceptorOf(call)
        .filter(
            each ->
                held
                    < each.lines()
                        .getOrDefault(call.side == null ? "" : call.side.line(), each.prefetch()))
        .isPresent();
  }

  private Optional<Acceptor> acceptorOf(MemoryCall call) {
    return acceptors.stream()
        .filter(
            each ->
                each.address().queue().equals(call.to.queue())
                    && each.demand() == Acceptor.Demand.TAKING)
        .findAny();
  }

  void deliver(MemoryCall call) {
    Taken taken = new Taken(call);
    unsettled.add(taken);
    unfinished.add(taken);
    acceptorOf(call).orElseThrow().accept(taken);
  }

  void report(MemoryCall search) {
    if (names.contains(search.to.queue())) {
      search.receive(new Frame.Message(report.get()));
    }
  }

  @Override
  public String label() {
    return "memory";
  }

  @Override
  public Status status(Acceptor queue) {
    boolean isTaking = queue.demand() == Acceptor.Demand.TAKING;
    return new Status(
        isTaking, null, !isTaking && unfinished.stream().noneMatch(taken -> taken.isOf(queue)));
  }

  @Override
  public BrokerProblem connectionProblem() {
    return null;
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }

  @Override
  public List<String> queuesInUse() {
    return List.of();
  }

  @Override
  public void add(Acceptor pool) {
    broker.declare(pool.address().queue());
    acceptors.add(pool);
    refresh();
  }

  @Override
  public void refresh() {
    broker.later(() -> {});
  }

  @Override
  public BrokerProblem awaitServing(long deadline) {
    return null;
  }

  @Override
  public void awaitLeaving(long deadline) {
    awaitBroker(() -> {}, deadline);
  }

  @Override
  public int awaitFinished(long deadline) {
    broker.scheduler.await(this, unfinished::isEmpty, deadline);
    return unfinished.size();
  }

  @Override
  public void close(long deadline) {
    polling.cancel(false);
    awaitBroker(
        () -> {
          closed = true;
          broker.remove(this, acceptors);
          for (Taken taken : unsettled) {
            taken.call.pod = null;
            taken.call.lostDeliveries.incrementAndGet();
            if (!taken.call.to.isPerPod()) {
              broker.enqueue(taken.call);
            }
          }
          unsettled.clear();
        },
        deadline);
  }

  private void awaitBroker(Runnable task, long deadline) {
    AtomicBoolean done = new AtomicBoolean();
    broker.later(
        () -> {
          task.run();
          done.set(true);
          Threads.signal(done);
        });
    broker.scheduler.await(done, done::get, deadline);
  }

  private final class Taken implements ServerExchange {
    final MemoryCall call;
    final String queue;
    private final int moves;
    private Listener listener;
    private volatile boolean isResumable;

    Taken(MemoryCall call) {
      queue = call.queue();
      moves = call.moves;
      this.call = call;
    }

    boolean isOf(Acceptor acceptor) {
      return acceptor.address().queue().equals(call.to.queue());
    }

    @Override
    public void start(Listener listener) {
      this.listener = listener;
      call.pod = listener;
      if (call.isCancelled) {
        listener.onClosed(Ending.Plain.CANCELLED);
      }
    }

    @Override
    public void close() {
      whileOpen(() -> call.pod = listener != null && listener.equals(call.pod) ? null : call.pod);
      beginStream(isResumable);
    }

    @Override
    public boolean isResumable() {
      return isResumable;
    }

    @Override
    public void beginStream(boolean mayResume) {
      isResumable = mayResume;
      call.isResumable |= mayResume;
      whileOpen(
          () -> {
            unsettled.remove(this);
            unfinished.remove(this);
          });
    }

    @Override
    public void started(long at) {}

    @Override
    public int moves() {
      return moves;
    }

    @Override
    public boolean wasAside() {
      return !queue.equals(call.to.queue());
    }

    @Override
    public boolean isWantedElsewhere() {
      return broker.isWantedBeyond(MemoryServer.this, call);
    }

    @Override
    public boolean isHeldTooLong() {
      return false;
    }

    @Override
    public boolean canMoveAside(String line) {
      return true;
    }

    @Override
    public void giveBack(Runnable ifKept) {
      handBack(call.side);
    }

    @Override
    public void moveAside(String line, Runnable ifKept) {
      handBack(new MemoryCall.Side(line, Urgency.of(this)));
    }

    private void handBack(MemoryCall.Side side) {
      whileOpen(
          () -> {
            unsettled.remove(this);
            call.pod = null;
            call.side = side;
            call.moves = moves + 1;
            broker.enqueue(call);
            listener.onClosed(Ending.Plain.GIVEN_BACK);
          });
    }

    @Override
    public void reply(byte[] message, boolean isQuick) {
      if (wantsReply()) {
        whileOpen(() -> call.receive(new Frame.Message(message)));
      }
    }

    @Override
    public void sendWhenReady(Supplier<Frame.Items> frame) {
      broker.later(
          () -> Optional.ofNullable(frame.get()).filter(items -> !closed).ifPresent(call::receive));
    }

    @Override
    public void credit(Credit credit) {
      whileOpen(() -> call.receive(credit));
    }

    @Override
    public void checkHistory(boolean mayRunAgain, Consumer<History> found) {
      if (!mayRunAgain && call.lostDeliveries.get() > 0) {
        found.accept(History.MAY_HAVE_RUN);
      } else {
        found.accept(
            call.lostDeliveries.get() < MAX_DELIVERIES ? History.CLEAR : History.LOST_TOO_OFTEN);
      }
    }

    @Override
    public boolean isOrphaned() {
      return closed;
    }

    @Override
    public byte[] request() {
      return call.request;
    }

    @Override
    public String unreadable() {
      return null;
    }

    @Override
    public boolean wantsReply() {
      return call.head.delay() == null;
    }

    @Override
    public long sentAt() {
      return call.sentAt;
    }

    @Override
    public OptionalLong deadline() {
      return wantsReply() ? OptionalLong.of(call.head.deadline()) : OptionalLong.empty();
    }

    @Override
    public int valueMask() {
      return call.head.valueMask();
    }

    @Override
    public Map<String, String> headers() {
      return call.head.headers();
    }

    @Override
    public String tracingHeader(String name) {
      return call.head.tracing().get(name);
    }

    @Override
    public StreamTerms streamTerms() {
      return call.head.stream();
    }

    @Override
    public String whyNoStreams() {
      return null;
    }

    @Override
    public long earlierDeliveries() {
      return call.lostDeliveries.get();
    }

    private void whileOpen(Runnable task) {
      broker.later(
          () -> {
            if (!closed) {
              task.run();
            }
          });
    }
  }
}
