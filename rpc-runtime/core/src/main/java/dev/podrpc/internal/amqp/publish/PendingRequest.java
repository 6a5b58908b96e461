package dev.podrpc.internal.amqp.publish;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.amqp.PodExchange;
import dev.podrpc.internal.amqp.WireHeaders;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request that has not ended yet. It is written at most once, and ends exactly once. */
public final class PendingRequest implements Outgoing {
  private final String queue;
  private final long deadline;
  private final long order;
  private final String id;
  private final long slowAt;
  private final Listener listener;
  private final PendingRequests table;

  // Guarded by "this". The content is let go once it is written, since a reply can take long.
  private @Nullable OutboundRequest content;
  private boolean ended;
  private Runnable whenEnded = () -> {};
  private volatile boolean hasParts;
  private volatile @Nullable AtomicBoolean packTimedOut;

  /** Is told how a request ended, on any thread. It must not block. */
  public interface Listener {
    void ended(PendingRequest request, TransportEvent event);

    /**
     * Is offered each reply. Returns true if the reply is one of many, so that the request goes on.
     */
    default boolean takesPart(PendingRequest request, byte[] message) {
      return false;
    }
  }

  PendingRequest(long order, OutboundRequest content, Listener listener, PendingRequests table) {
    this.order = order;
    queue = content.queue();
    deadline = content.deadline();
    this.id = Long.toString(order, Character.MAX_RADIX);
    long now = System.nanoTime();
    this.slowAt = now + (content.deadline() - now) / 3;
    this.content = content;
    this.listener = listener;
    this.table = table;
  }

  /** A number that is higher for each later request. */
  public long order() {
    return order;
  }

  /** The correlation id. */
  public String id() {
    return id;
  }

  /**
   * Notes that the request has timed out. Returns false if another request of its pack did so
   * first.
   */
  public boolean isFirstOfItsMessageToTimeOut() {
    AtomicBoolean pack = packTimedOut;
    return pack == null || !pack.getAndSet(true);
  }

  /** Gives the request the flag that its pack shares, or null if it now travels by itself. */
  void packed(@Nullable AtomicBoolean timedOut) {
    packTimedOut = timedOut;
  }

  /**
   * Ends the request without telling its listener, because the caller no longer waits. Returns true
   * if this ended it, and it has been sent.
   */
  boolean abandon() {
    AtomicBoolean wasSent = new AtomicBoolean();
    end(
        sent -> {
          wasSent.set(sent);
          return null;
        });
    return wasSent.get();
  }

  /** The message that tells all the pods of the request's queue to drop it. */
  Signal cancellation() {
    long millisLeft = Math.max(0, NANOSECONDS.toMillis(deadline - System.nanoTime()));
    return new Signal(
        PodExchange.CANCEL, queue, true, id, Map.of(WireHeaders.TIME_LEFT, millisLeft));
  }

  /** Sets what to run when the request ends. It runs now if the request has ended. */
  synchronized void whenEnded(Runnable action) {
    if (ended) {
      action.run();
    } else {
      whenEnded = action;
    }
  }

  void replied(byte[] message, boolean isQuick) {
    if (listener.takesPart(this, message)) {
      hasParts = true;
    } else {
      end(new TransportEvent.Replied(message, isQuick));
    }
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  /** Whether it has used up a third of its time. */
  boolean isSlow(long now) {
    return !hasParts && now - slowAt > 0;
  }

  /** Ends the request because there is no usable connection. */
  void fail(String cause) {
    end(sent -> new TransportEvent.NoBroker(cause, sent));
  }

  void timeOut() {
    end(
        sent ->
            sent
                ? TransportEvent.Plain.TIMED_OUT
                : new TransportEvent.NoBroker(
                    "the broker did not take the request in time", false));
  }

  void end(TransportEvent event) {
    end(sent -> event);
  }

  /** Hands the content to the writer. Returns null if the request has ended, or its time is up. */
  synchronized @Nullable OutboundRequest takeContent() {
    return content == null || content.deadline() - System.nanoTime() <= 0 ? null : dropContent();
  }

  private @Nullable OutboundRequest dropContent() {
    OutboundRequest dropped = content;
    content = null;
    if (dropped != null) {
      table.releaseBytes(dropped);
    }
    return dropped;
  }

  private void end(Function<Boolean, @Nullable TransportEvent> eventGivenSent) {
    boolean sent;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      sent = dropContent() == null;
      whenEnded.run();
      whenEnded = () -> {};
    }
    table.remove(this, sent);
    TransportEvent event = eventGivenSent.apply(sent);
    if (event != null) {
      listener.ended(this, event);
    }
  }
}
