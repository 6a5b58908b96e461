package dev.podrpc.internal.amqp.publish;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.amqp.PodExchange;
import dev.podrpc.internal.amqp.WireHeaders;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Tells a pod about a request that it already has: to stop, or to send more items. */
public final class PodSignals {
  private final PendingRequests pending;
  private final BooleanSupplier connected;

  PodSignals(PendingRequests pending, BooleanSupplier connected) {
    this.pending = pending;
    this.connected = connected;
  }

  /**
   * Ends a request without telling its listener, and tells the pod if the request has been sent.
   */
  public void cancel(PendingRequest request) {
    if (request.abandon()) {
      signal(request.cancellation());
    }
  }

  /**
   * Ends a request that gets many replies. {@code control} is the control queue of its pod, if that
   * is known.
   */
  public void endConversation(PendingRequest request, @Nullable String control, boolean stopsPod) {
    if (stopsPod && control == null) {
      cancel(request);
      return;
    }
    request.abandon();
    if (stopsPod) {
      signal(
          new Outgoing.Signal(
              PodExchange.CANCEL, requireNonNull(control), false, request.id(), Map.of()));
    }
  }

  /** Tells the pod of a stream how much it may have sent in all. */
  public void grant(PendingRequest request, String control, long items, long bytes) {
    signal(
        new Outgoing.Signal(
            PodExchange.CREDIT,
            control,
            false,
            request.id(),
            Map.of(WireHeaders.STREAM_ITEMS, items, WireHeaders.STREAM_BYTES, bytes)));
  }

  /** A request ends soon if its signals are not written, which bounds those that wait. */
  private void signal(Outgoing.Signal signal) {
    if (connected.getAsBoolean()) {
      pending.unwritten().add(signal);
    }
  }
}
