package dev.podrpc.internal.transport.amqp;

import static dev.podrpc.internal.transport.BrokerProblem.CLOSED;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;
import dev.podrpc.internal.transport.BrokerProblem;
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

/**
 * Keeps one connection to the broker open until it is closed. When the connection is lost it tries
 * each {@linkplain Endpoints endpoint} in turn. After each round it pauses, for a time that grows
 * and is partly random.
 */
public final class ReconnectLoop {

  private static final BrokerProblem RECOVERY_FAILED =
      new BrokerProblem("reconnecting failed, perhaps for lack of memory", false);
  private static final Logger log = LoggerFactory.getLogger(ReconnectLoop.class);
  private static final long FIRST_BACKOFF_MILLIS = 100;
  private static final long MAX_BACKOFF_MILLIS = 3000;
  private static final long TICK_MILLIS = 500;
  private static final long STABLE_NANOS = SECONDS.toNanos(5);

  /** The user of the connection. It is called on the loop's thread, and may wait for the broker. */
  public interface Listener {
    /** Sets up a new connection. */
    void opened(AmqpConnection connection) throws IOException;

    /** Called after {@link #wake}, and twice a second, while the connection is open. */
    default void maintain(AmqpConnection connection) throws IOException {}

    /** The last chance to write, before the connection is closed on purpose. */
    default void closing() throws IOException, InterruptedException {}

    /** A connection has ended, or an attempt to connect has failed. */
    void ended(BrokerProblem problem) throws InterruptedException;
  }

  private final BrokerOptions options;
  private final Endpoints endpoints;
  private final Scheduler scheduler;
  private final String name;
  private final Listener listener;
  private final Thread thread;
  private final Semaphore wake = new Semaphore(0);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Object stopped = new Object();
  private volatile long maxBackoffMillis = MAX_BACKOFF_MILLIS;
  private volatile boolean hasStopped;
  private volatile @Nullable AmqpConnection connection;
  private volatile @Nullable BrokerProblem problem = new BrokerProblem("still connecting", false);

  /** {@code label} ends the connection's name, as in "calls". */
  public ReconnectLoop(
      BrokerOptions options, Scheduler scheduler, String label, Listener listener) {
    this.options = options;
    endpoints = new Endpoints(options.addresses());
    this.scheduler = scheduler;
    this.name = options.clientName() + " " + label;
    this.listener = listener;
    thread = Threads.named("connection").newThread(this::run);
  }

  public void start(boolean keepsJvmAlive) {
    thread.setDaemon(!keepsJvmAlive);
    thread.start();
  }

  /** Makes the pauses between rounds shorter than they would be. */
  public void pauseAtMost(Duration pause) {
    maxBackoffMillis = Math.min(MAX_BACKOFF_MILLIS, pause.toMillis());
  }

  /** Has {@link Listener#maintain} called now. */
  public void wake() {
    wake.release();
  }

  /** Why messages cannot be sent, or null if they can. */
  public @Nullable BrokerProblem problem() {
    AmqpConnection current = connection;
    BrokerProblem down = problem;
    if (down != null || current == null) {
      return down;
    }
    String alarm = current.blockedBy();
    return !current.isOpen() || alarm == null
        ? current.closeReason()
        : new BrokerProblem("the broker is blocking publishers: " + alarm, false);
  }

  /** What does not work on the current connection, although the connection itself does. */
  public List<String> warnings() {
    AmqpConnection current = connection;
    return current == null ? List.of() : current.warnings().all();
  }

  /** Closes the connection cleanly if that can be done by the deadline, and drops it if not. */
  public void close(long deadline) {
    closed.countDown();
    wake();
    if (problem == null) {
      Threads.await(stopped, () -> hasStopped, deadline);
    }
    AmqpConnection current = connection;
    if (current != null) {
      current.abort(CLOSED);
    }
  }

  private boolean isClosed() {
    return closed.getCount() == 0;
  }

  private void run() {

    long backoff = FIRST_BACKOFF_MILLIS;
    try {
      while (!isClosed()) {
        // Only a connection that lasted resets the pause. Otherwise a fault that ends every
        // connection at once would make this loop spin.
        try {
          if (connectAndRun(endpoints.next()) > STABLE_NANOS) {
            backoff = FIRST_BACKOFF_MILLIS;
          }
        } catch (RuntimeException | Error e) {
          // Even cleaning up fails when memory has run out, and this thread must outlive that.
          problem = RECOVERY_FAILED;
        }
        long longest = endpoints.isRoundOver() ? backoff : FIRST_BACKOFF_MILLIS / 2;
        long pause = ThreadLocalRandom.current().nextLong(longest / 2, longest);
        if (!closed.await(pause, MILLISECONDS) && endpoints.isRoundOver()) {
          backoff = Math.min(maxBackoffMillis, backoff * 2);
        }
      }
    } catch (InterruptedException e) {
      log.error("The connection \"{}\" was interrupted, and will not recover", name);
    }
    hasStopped = true;
    Threads.signal(stopped);
  }

  /** Runs one connection until it ends, and returns the nanoseconds for which it was open. */
  private long connectAndRun(Endpoints.Endpoint endpoint) throws InterruptedException {
    AmqpConnection current = new AmqpConnection(options, endpoint, this::wake);
    connection = current;
    Future<?> watch = scheduler.every(Duration.ofMillis(TICK_MILLIS), current::abortIfLost);
    long upSince = 0;
    try {
      if (!isClosed()) {
        current.connect(name);
        listener.opened(current);
        upSince = System.nanoTime();
        problem = null;
        log.info("Connected \"{}\" to {}", name, endpoint);
        maintainUntilEnd(current);
      }
    } catch (IOException | TimeoutException | RuntimeException | Error e) {
      current.fail(e);
    } finally {
      watch.cancel(false);
      current.abort(CLOSED);
    }
    BrokerProblem end =
        isClosed()
            ? CLOSED
            : endpoints.explain(requireNonNull(current.closeReason()), upSince != 0);
    if (!isClosed() && !end.equals(problem)) {
      log.warn("No connection for \"{}\", which will keep trying: {}", name, end.text());
    }
    problem = end;
    listener.ended(end);
    return upSince == 0 ? 0 : System.nanoTime() - upSince;
  }

  private void maintainUntilEnd(AmqpConnection current) throws IOException, InterruptedException {
    while (current.isOpen()) {
      if (isClosed()) {
        listener.closing();
        current.close();
        return;
      }
      // During an alarm the broker answers nothing, and a command that timed out would end the
      // connection.
      if (current.blockedBy() == null) {
        current.renewLogin();
        listener.maintain(current);
        current.closeSpentChannels();
      }
      if (wake.tryAcquire(TICK_MILLIS, MILLISECONDS)) {
        wake.drainPermits();
      }
    }
  }
}
