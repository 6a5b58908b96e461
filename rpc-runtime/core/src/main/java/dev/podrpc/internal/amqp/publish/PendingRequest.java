package dev.podrpc.internal.amqp.publish;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request that has not ended yet. It is written at most once, and ends exactly once. */
public final class PendingRequest {
  private final String id;
  private final Consumer<TransportEvent> listener;
  private final PendingRequests table;

  // Guarded by "this". The content is let go once it is written, since a reply can take long.
  private @Nullable OutboundRequest content;
  private boolean ended;

  PendingRequest(
      String id,
      OutboundRequest content,
      Consumer<TransportEvent> listener,
      PendingRequests table) {
    this.id = id;
    this.content = content;
    this.listener = listener;
    this.table = table;
  }

  /** Ends the request without telling its listener, because the caller no longer waits. */
  public void abandon() {
    end(sent -> null);
  }

  /** The correlation id. */
  String id() {
    return id;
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
    if (content != null && content.deadline() - System.nanoTime() <= 0) {
      return null;
    }
    OutboundRequest taken = content;
    content = null;
    return taken;
  }

  private void end(Function<Boolean, @Nullable TransportEvent> eventGivenSent) {
    boolean sent;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      sent = content == null;
      content = null;
    }
    table.remove(this, sent);
    TransportEvent event = eventGivenSent.apply(sent);
    if (event != null) {
      listener.accept(event);
    }
  }
}
