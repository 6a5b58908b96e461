package dev.podrpc.internal.transport.amqp.publish;

import dev.podrpc.internal.transport.Credit;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.wire.StreamPart;
import java.util.HashMap;
import java.util.Map;

/** What a caller knows of the pod at the other end of one stream, and how it reaches that pod. */
final class StreamPeer {
  private final RequestPublisher publisher;
  private final String id;
  private final String origin;

  /** It is the same in all the parts of one run of a request. */
  private final String run;

  /** The pod's lasting address, or empty if the stream cannot resume. */
  private final String resume;

  private volatile String control;
  private volatile boolean callerHasMoved;

  /** {@code origin} is the reply address that the request had. */
  StreamPeer(RequestPublisher publisher, String id, String origin, StreamPart first) {
    this.publisher = publisher;
    this.id = id;
    this.origin = origin;
    run = runOf(first);
    resume = first.resume();
    control = first.control();
  }

  boolean isResumable() {
    return !resume.isEmpty();
  }

  boolean sent(StreamPart part) {
    return run.equals(runOf(part));
  }

  /** Notes where a part came from. Returns true if the pod has a new connection. */
  boolean hasMoved(StreamPart part) {
    boolean isNew = !control.equals(part.control());
    control = part.control();
    return isNew;
  }

  void callerReconnected() {
    callerHasMoved = true;
  }

  /**
   * After a loss the pod's control queue may be gone, so a wish for a repeat also goes to its
   * lasting address.
   */
  void credit(Credit credit) {
    Map<String, Object> headers = headers();
    headers.put(WireHeaders.STREAM_ITEMS, credit.items());
    headers.put(WireHeaders.STREAM_BYTES, credit.bytes());
    if (isResumable()) {
      headers.put(WireHeaders.STREAM_RECEIVED, credit.received());
    }
    if (credit.wantsRepeat()) {
      headers.put(WireHeaders.STREAM_REPEAT, 1L);
      publisher.signal(new Outgoing.Signal(PodExchange.CREDIT, resume, true, id, headers));
    }
    publisher.signal(new Outgoing.Signal(PodExchange.CREDIT, control, false, id, headers));
  }

  /** Tells the pod to stop, and to let go of what it has kept. */
  void cancel() {
    publisher.signal(new Outgoing.Signal(PodExchange.CANCEL, control, false, id, headers()));
  }

  private Map<String, Object> headers() {
    Map<String, Object> headers = new HashMap<>();
    if (callerHasMoved) {
      headers.put(WireHeaders.ORIGIN, origin);
    }
    return headers;
  }

  private static String runOf(StreamPart part) {
    return part.resume().isEmpty() ? part.control() : part.resume();
  }
}
