package dev.podrpc.internal.transport.amqp.publish;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.Framing;
import dev.podrpc.internal.wire.StreamPart;
import java.util.HashMap;
import java.util.Map;

/** What a caller knows of the pod at the other end of one stream, and how it reaches that pod. */
final class StreamPeer {
  private final RequestPublisher publisher;
  private final String id;
  private final String origin;
  private final byte[] emptyBody;

  /** It is the same in all the parts of one run of a request. */
  private final String run;

  private volatile StreamPart.Pod pod;
  private volatile boolean callerHasMoved;

  /** {@code origin} is the reply address that the request had. */
  StreamPeer(
      RequestPublisher publisher, String id, String origin, Encoding encoding, StreamPart.Pod pod) {
    this.publisher = publisher;
    this.id = id;
    this.origin = origin;
    this.pod = pod;
    emptyBody = Framing.emptyObject(encoding);
    run = runOf(pod);
  }

  boolean isResumable() {
    return !pod.resume().isEmpty();
  }

  boolean is(StreamPart.Pod sender) {
    return run.equals(runOf(sender));
  }

  /** Notes where a part came from. Returns true if the pod has a new connection. */
  boolean hasMoved(StreamPart.Pod sender) {
    boolean isNew = !pod.control().equals(sender.control());
    pod = sender;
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
      publisher.signal(Outgoing.Signal.toPodsOf(pod.resume(), PodExchange.CREDIT, id, headers));
    }
    publisher.signal(signal(PodExchange.CREDIT, headers, emptyBody));
  }

  /** Tells the pod to stop, and to let go of what it has kept. */
  void cancel() {
    publisher.signal(signal(PodExchange.CANCEL, headers(), emptyBody));
  }

  /** The message that takes a part of the caller's stream to where the pod is now. */
  Outgoing.Signal carrying(byte[] part) {
    return signal(PodExchange.ITEMS, headers(), part);
  }

  private Outgoing.Signal signal(String type, Map<String, Object> headers, byte[] body) {
    StreamPart.Pod to = pod;
    return new Outgoing.Signal(type, to.control(), false, id, headers, to.packBytes(), body);
  }

  private Map<String, Object> headers() {
    Map<String, Object> headers = new HashMap<>();
    if (callerHasMoved) {
      headers.put(WireHeaders.ORIGIN, origin);
    }
    return headers;
  }

  private static String runOf(StreamPart.Pod pod) {
    return pod.resume().isEmpty() ? pod.control() : pod.resume();
  }
}
