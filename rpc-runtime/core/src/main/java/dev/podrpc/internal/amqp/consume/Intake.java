package dev.podrpc.internal.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.thread.Scheduler;
import java.util.List;

/**
 * Turns the messages of one queue into requests for its receiver. It outlives the queue's channels,
 * so it holds what has to be remembered from one channel to the next.
 */
final class Intake {
  /**
   * A pod's own queue cannot deliver a request again, so there is no reason to wait with its ack.
   */
  private static final long PER_POD_ACK_NANOS = MILLISECONDS.toNanos(500);

  private final QueueSpec spec;
  private final TakenRequests taken;
  private final QueueWait wait = new QueueWait();
  private final ConsumerTimeout consumerTimeout;
  private final Requeuer requeuer;

  Intake(QueueSpec spec, Scheduler scheduler, Runnable wake) {
    this.spec = spec;
    taken = new TakenRequests(spec, scheduler.pauses());
    consumerTimeout = new ConsumerTimeout(spec.consumerTimeout());
    requeuer = new Requeuer(spec.name(), scheduler, wake);
  }

  TakenRequests taken() {
    return taken;
  }

  Requeuer requeuer() {
    return requeuer;
  }

  void deliver(
      Deliveries channel, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
    QueueWait.Arrival arrival = taken.add(body);
    DeliveredRequest request;
    try {
      request = new DeliveredRequest(channel, envelope, properties, body, arrival, wait);
      channel.add(request);
    } catch (OutOfMemoryError e) {
      taken.remove(body);
      throw e;
    }
    if (envelope.isRedeliver() && consumerTimeout.isDuplicate(properties, body)) {
      request.finish(null);
      return;
    }
    // A busy pod takes its own backlog in, so that a ping does not wait behind it in the broker.
    if (spec.isPerPod() && taken.count() > spec.prefetch() / 2 && taken.mayReadAhead()) {
      channel.ackEarly(request);
    }
    if (request.earlierDeliveries() > 0 && !envelope.isRedeliver()) {
      requeuer.startCopy(() -> spec.receiver().receive(request));
    } else {
      spec.receiver().receive(request);
    }
  }

  /** Returns the requests that have gone without an ack for too long. */
  List<DeliveredRequest> dueForAck(Deliveries channel) {
    long limit =
        spec.isPerPod() && taken.mayReadAhead()
            ? PER_POD_ACK_NANOS
            : consumerTimeout.ackAfterNanos();
    long now = System.nanoTime();
    return channel.unacked().stream().filter(request -> now - request.arrivedAt() > limit).toList();
  }

  void channelClosed(Deliveries channel, ShutdownSignalException cause) {
    consumerTimeout.channelClosed(String.valueOf(cause.getMessage()), channel.unacked());
  }
}
