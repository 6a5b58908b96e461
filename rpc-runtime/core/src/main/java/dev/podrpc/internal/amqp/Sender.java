package dev.podrpc.internal.amqp;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import dev.podrpc.internal.breaker.Permit;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Publishes requests over one connection, and keeps each until it ends. Until the first connection
 * is open they wait for it; after that, they fail at once while there is none. What it holds is
 * bounded by the limit on calls in flight.
 */
public final class Sender {
  /** One way to publish: for a reply, or after a delay. */
  interface Lane {
    /** Sets up a new channel, and returns what writes requests to it. */
    Publisher open(
        Session session, Channel channel, Function<@Nullable String, @Nullable Outgoing> pending)
        throws IOException;

    /** Called twice a second while the channel is open. */
    default void maintain(Channel channel) throws IOException {}
  }

  /** Writes one request. */
  interface Publisher {
    void publish(Outgoing request, Outgoing.Content content) throws IOException;
  }

  private final Link link;
  private final Map<String, Outgoing> pending = new ConcurrentHashMap<>();
  private final BlockingQueue<Outgoing> unwritten = new LinkedBlockingQueue<>();
  private final AtomicLong ids = new AtomicLong();
  private final AtomicBoolean started = new AtomicBoolean();
  private final AtomicBoolean inDoubt = new AtomicBoolean();
  private volatile boolean waitsForFirst = true;
  private volatile boolean closed;

  private Sender(Broker broker, String job, Lane lane, Runnable reconnected) {
    link = new Link(broker, job, new Owner(lane, reconnected));
  }

  /** A sender of calls, which starts to connect. The listeners must not block. */
  public static Sender forCalls(Broker broker, Runnable reconnected, Runnable strayReply) {
    Sender sender = new Sender(broker, "calls", new CallLane(strayReply), reconnected);
    sender.start();
    return sender;
  }

  /**
   * A sender of delayed requests, which connects when it is first used. Its connection is its own,
   * since a broker that lacks what delays need closes the connection that asks.
   */
  public static Sender forDelays(Broker broker) {
    return new Sender(broker, "delays", new DelayLane(), () -> {});
  }

  /** Never waits. The caller sees to the deadline, through {@link Outgoing#expire}. */
  public Outgoing send(Permit permit, Outgoing.Message message) {
    if (permit.isSettled()) {
      throw new IllegalStateException("the permit is spent");
    }
    start();
    Outgoing request =
        new Outgoing(this, Long.toString(ids.incrementAndGet(), Character.MAX_RADIX), message);
    // Listed before the state is read, so that a loss at this moment fails it one way or the other.
    pending.put(request.id, request);
    boolean mayWait = waitsForFirst;
    Problem problem = problem();
    if (problem == null || (mayWait && !problem.refused())) {
      unwritten.add(request);
    } else {
      request.fail(problem.text());
    }
    return request;
  }

  /** Null while requests can be sent. */
  public @Nullable Problem problem() {
    return closed ? Link.CLOSED : link.problem();
  }

  /** Fails what is in flight, and closes by a {@link System#nanoTime} deadline. */
  public void close(long deadline) {
    closed = true;
    failAll(Link.CLOSED);
    // Nothing is left to write, so an alarm is not worth waiting out.
    link.close(link.problem() == null ? deadline : System.nanoTime());
  }

  /** A request has timed out, and the fault may be the connection's. */
  void doubt() {
    inDoubt.set(true);
  }

  void forget(Outgoing request, boolean written) {
    pending.remove(request.id);
    if (!written) {
      unwritten.remove(request);
    }
  }

  private void start() {
    if (!started.get() && !closed && started.compareAndSet(false, true)) {
      link.start(false);
    }
  }

  private void failAll(Problem problem) {
    pending.values().forEach(request -> request.fail(problem.text()));
  }

  private final class Owner implements Link.Owner {
    private final Lane lane;
    private final Runnable reconnected;
    private @Nullable Channel channel;
    private @Nullable Writer<Outgoing> writer;

    Owner(Lane lane, Runnable reconnected) {
      this.lane = lane;
      this.reconnected = reconnected;
    }

    @Override
    public void opened(Session session) throws IOException {
      channel = session.openChannel();
      Publisher publisher = lane.open(session, channel, id -> id == null ? null : pending.get(id));
      channel.addShutdownListener(session::channelClosed);
      if (!waitsForFirst) {
        reconnected.run();
      }
      writer = new Writer<>(session, unwritten, request -> write(publisher, request));
    }

    @Override
    public void maintain(Session session) throws IOException {
      waitsForFirst = false;
      Channel open = requireNonNull(channel);
      lane.maintain(open);
      if (inDoubt.getAndSet(false)) {
        session.probe(open);
      }
    }

    @Override
    public void ended(Problem problem) throws InterruptedException {
      if (writer != null) {
        waitsForFirst = false;
        writer.stop();
        writer = null;
      }
      if (!waitsForFirst || problem.refused()) {
        failAll(problem);
      }
    }

    private static void write(Publisher publisher, Outgoing request) throws IOException {
      Outgoing.Content content = request.take();
      try {
        if (content != null) {
          publisher.publish(request, content);
        }
      } catch (IllegalArgumentException e) {
        // The client checks a message's frames before it writes any.
        request.end(new Ending.Unsendable(String.valueOf(e.getMessage())));
      }
    }
  }
}
