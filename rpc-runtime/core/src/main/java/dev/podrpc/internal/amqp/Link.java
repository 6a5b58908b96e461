package dev.podrpc.internal.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.thread.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one connection open for ever: it tries each node in turn, with backoff and jitter. */
final class Link {
  private static final Logger log = LoggerFactory.getLogger(Link.class);
  private static final long FIRST_BACKOFF_MILLIS = 100;
  private static final long MAX_BACKOFF_MILLIS = 3000;
  private static final long TICK_MILLIS = 500;
  private static final long STABLE_NANOS = SECONDS.toNanos(5);
  static final Problem CLOSED = new Problem("the runtime is closed", true);

  /** What uses the connection. It is called on the link's thread, which may wait on the broker. */
  interface Owner {
    void opened(Session session) throws IOException;

    /** Called after {@link #wake}, and twice a second. */
    default void maintain(Session session) throws IOException {}

    /** The last chance to write, when the link is closed in good order. */
    default void closing() throws IOException, InterruptedException {}

    /** A session, or an attempt at one, has ended. */
    void ended(Problem problem) throws InterruptedException;
  }

  private final Broker broker;
  private final String name;
  private final Owner owner;
  private final Thread thread;
  private final Semaphore wake = new Semaphore(0);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Object stopped = new Object();
  private volatile boolean hasStopped;
  private volatile @Nullable Session session;
  private volatile @Nullable Problem problem = new Problem("still connecting", false);

  Link(Broker broker, String job, Owner owner) {
    this.broker = broker;
    this.name = broker.clientName() + " " + job;
    this.owner = owner;
    thread = Threads.named("link").newThread(this::run);
  }

  void start(boolean keepsJvmAlive) {
    thread.setDaemon(!keepsJvmAlive);
    thread.start();
  }

  void wake() {
    wake.release();
  }

  /** Null while messages can be sent. */
  @Nullable Problem problem() {
    Session current = session;
    Problem down = problem;
    if (down != null || current == null) {
      return down;
    }
    String alarm = current.blockedBy();
    return current.end() != null || alarm == null
        ? current.end()
        : new Problem("the broker is blocking publishers: " + alarm, false);
  }

  /** Closes in good order if that can be done by the deadline, and drops the socket if not. */
  void close(long deadline) {
    closed.countDown();
    wake();
    if (problem == null) {
      Threads.await(stopped, () -> hasStopped, deadline);
    }
    Session current = session;
    if (current != null) {
      current.abort(CLOSED);
    }
  }

  private boolean isClosed() {
    return closed.getCount() == 0;
  }

  private void run() {
    List<Node> nodes = broker.nodes();
    long backoff = FIRST_BACKOFF_MILLIS;
    try {
      for (int next = 0; !isClosed(); ) {
        // A connection that dies young must not reset the backoff, or one bad message would spin.
        if (live(nodes.get(next)) > STABLE_NANOS) {
          backoff = FIRST_BACKOFF_MILLIS;
        }
        next = (next + 1) % nodes.size();
        long pause = ThreadLocalRandom.current().nextLong(backoff / 2, backoff) / nodes.size();
        if (!closed.await(pause, MILLISECONDS) && next == 0) {
          backoff = Math.min(MAX_BACKOFF_MILLIS, backoff * 2);
        }
      }
    } catch (InterruptedException e) {
      log.error("The connection \"{}\" was interrupted, and will not recover", name);
    }
    hasStopped = true;
    Threads.signal(stopped);
  }

  /** Runs one session to its end, and returns how long it was up. */
  private long live(Node node) throws InterruptedException {
    Session current = new Session(broker, node, this::wake);
    session = current;
    Future<?> watch = broker.ticker().every(Duration.ofMillis(TICK_MILLIS), current::endIfLost);
    long upSince = 0;
    try {
      if (!isClosed()) {
        current.connect(name);
        owner.opened(current);
        upSince = System.nanoTime();
        problem = null;
        log.info("Connected \"{}\" to {}", name, node);
        tend(current);
      }
    } catch (IOException | TimeoutException | RuntimeException | Error e) {
      current.fail(e);
    } finally {
      watch.cancel(false);
      current.abort(CLOSED);
    }
    Problem end = isClosed() ? CLOSED : requireNonNull(current.end());
    if (!isClosed() && (broker.nodes().size() > 1 || !end.equals(problem))) {
      log.warn("No connection for \"{}\", which will keep trying: {}", name, end.text());
    }
    problem = end;
    owner.ended(end);
    return upSince == 0 ? 0 : System.nanoTime() - upSince;
  }

  private void tend(Session current) throws IOException, InterruptedException {
    while (current.end() == null) {
      if (isClosed()) {
        owner.closing();
        current.close();
        return;
      }
      // A blocked broker answers nothing, and a question that timed out would cost the connection.
      if (current.blockedBy() == null) {
        owner.maintain(current);
      }
      if (wake.tryAcquire(TICK_MILLIS, MILLISECONDS)) {
        wake.drainPermits();
      }
    }
  }
}
