package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.DelayChain;
import dev.podrpc.internal.transport.amqp.EventExchanges;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives copies of requests back to the broker, with a count of their deliveries. A redelivered
 * request goes to the back of its queue, one that came early or is to be retried goes to the delay
 * queues, and an event that was given up goes to the failed ones. A request is acknowledged only
 * once the broker has confirmed its copy.
 *
 * <p>A request that crashes pods takes its neighbours with it, and their counts rise too. So from
 * the second time on, requests are put back one by one, which separates them.
 */
final class Requeuer {
  private static final Logger log = LoggerFactory.getLogger(Requeuer.class);
  private static final long MAX_SPACING_NANOS = MILLISECONDS.toNanos(50);
  private static final long CONFIRM_MILLIS = 5000;

  /** {@code headers} are added to the copy's. {@code done} runs once the broker has the request. */
  record Waiting(
      DeliveredRequest request,
      Duration delay,
      Map<String, Object> headers,
      Runnable done,
      Runnable ifRefused) {
    boolean hasFailed() {
      return headers.containsKey(WireHeaders.FAILURE);
    }
  }

  private final String queue;
  private final Address target;
  private final Scheduler scheduler;
  private final Runnable wake;
  private final Intake intake;

  // The prefetch bounds these.
  private final Queue<Waiting> together = new ConcurrentLinkedQueue<>();
  private final Queue<Waiting> oneByOne = new ConcurrentLinkedQueue<>();
  private final Queue<Runnable> arrivedCopies = new ConcurrentLinkedQueue<>();
  private long nextAt = System.nanoTime();
  private volatile boolean canDelay = true;

  /** {@code wake} asks for a call of {@link #run}. */
  Requeuer(QueueSpec spec, Scheduler scheduler, Runnable wake, Intake intake) {
    this.intake = intake;
    queue = spec.name();
    target = spec.acceptor().address();
    this.scheduler = scheduler;
    this.wake = wake;
  }

  /** False if the broker refused the delay queues last time, so that a copy comes straight back. */
  boolean canDelay() {
    return canDelay;
  }

  void add(DeliveredRequest request, Duration delay, Runnable ifRefused) {
    (request.earlierDeliveries() > 1 ? oneByOne : together)
        .add(new Waiting(request, delay, Map.of(), request::givenBack, ifRefused));
    wake.run();
  }

  /** A copy that {@code wasRefused} goes by itself, so that it cannot fail others again. */
  void add(Waiting copy, boolean wasRefused) {
    (wasRefused ? oneByOne : together).add(copy);
    wake.run();
  }

  /**
   * Starts a copy that has arrived, once no original is waiting for its ack. If the copy crashed
   * this pod before that, the original would be delivered again too, and the request would
   * multiply.
   */
  void startCopy(Runnable start) {
    arrivedCopies.add(start);
    wake.run();
  }

  boolean hasWork() {
    return !together.isEmpty() || !oneByOne.isEmpty() || !arrivedCopies.isEmpty();
  }

  /** Puts back the requests whose turn has come. It runs on the reconnect loop's thread. */
  void run(AmqpConnection connection) throws IOException {
    for (Runnable start = arrivedCopies.poll(); start != null; start = arrivedCopies.poll()) {
      start.run();
    }
    List<Waiting> due = new ArrayList<>();
    for (Waiting next = together.poll(); next != null; next = together.poll()) {
      due.add(next);
    }
    store(connection, due);
    if (!oneByOne.isEmpty() && System.nanoTime() - nextAt >= 0) {
      Waiting next = oneByOne.remove();
      // All that wait must be back while most of their time is left.
      long timeLeft =
          next.request().deadline().orElse(System.nanoTime() + Long.MAX_VALUE / 2)
              - System.nanoTime();
      nextAt =
          System.nanoTime() + Math.min(MAX_SPACING_NANOS, timeLeft / 4 / (oneByOne.size() + 1));
      store(connection, new ArrayList<>(List.of(next)));
    }
    if (!oneByOne.isEmpty()) {
      Future<?> unused = scheduler.at(nextAt, wake);
    }
  }

  private void store(AmqpConnection connection, List<Waiting> due) throws IOException {
    // The broker has taken back the requests of a lost connection by itself.

    due.removeIf(each -> each.request().isOrphaned() && finish(each));
    if (due.isEmpty()) {
      return;
    }
    boolean confirmed = false;
    try {
      confirmed = publishCopies(connection, due);
      String subject = "the copies of queue \"" + queue + "\"";
      if (confirmed) {
        connection.warnings().clear(subject);
      } else {
        connection
            .warnings()
            .set(subject, "the broker has refused one, so its original stays in the pod");
      }
    } finally {
      for (Waiting each : due) {
        if (confirmed || each.request().isOrphaned()) {
          finish(each);
        } else {
          each.ifRefused().run();
        }
      }
    }
  }

  private static boolean finish(Waiting waiting) {
    waiting.done().run();
    return true;
  }

  private boolean publishCopies(AmqpConnection connection, List<Waiting> due) throws IOException {
    Channel channel = connection.openChannel();
    try {
      channel.confirmSelect();
      if (due.stream().anyMatch(Waiting::hasFailed)
          && connection.attempt(spare -> intake.declareFailedQueue(connection, spare)) != null) {
        log.warn("The queue for the failed events of \"{}\" cannot be declared", queue);
        return false;
      }
      for (Waiting each : due) {
        DeliveredRequest request = each.request();
        Map<String, Object> headers = request.copyOfHeaders();
        headers.putAll(each.headers());
        String exchange =
            each.delay().isZero() ? "" : delayExchange(connection, each.delay(), headers);
        channel.basicPublish(
            exchange,
            each.hasFailed() ? EventExchanges.failedQueue(queue) : queue,
            HandBack.copyOf(request, headers, connection.quirks()),
            request.request());
      }
      boolean confirmed = channel.waitForConfirms(CONFIRM_MILLIS);
      if (confirmed) {
        for (Waiting each : due) {
          ack(each.request()); // Closing the channel below waits until the broker has these.
        }
      }
      return confirmed;
    } catch (TimeoutException | ShutdownSignalException | IllegalArgumentException e) {
      log.warn("Requests could not be put back in queue \"{}\": {}", queue, e.toString());
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      channel.abort();
    }
  }

  private static void ack(DeliveredRequest request) throws IOException {
    try {
      request.ackNow();
    } catch (ShutdownSignalException e) {
      log.debug("The broker has taken back a request whose copy it has stored", e);
    }
  }

  private String delayExchange(
      AmqpConnection connection, Duration delay, Map<String, Object> headers) throws IOException {
    if (!connection.quirks().deadLetters()) {
      // The embedded broker has no delay queues, and can hold a message back in its queue.
      canDelay = false;
      headers.put("x-qpid-not-valid-before", System.currentTimeMillis() + delay.toMillis());
      return "";
    }
    try {
      connection.delayChain().prepare(target, delay);
      canDelay = true;
      return connection.delayChain().route(delay, headers);
    } catch (DelayChain.Refused e) {
      canDelay = false;
      connection
          .warnings()
          .set(
              "delayed requests",
              "early ones go round in their queue until they are due, because " + e.getMessage());
      return "";
    }
  }
}
