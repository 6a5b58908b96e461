package dev.podrpc.internal.transport.amqp.publish;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.ClientExchange;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.Head;
import dev.podrpc.internal.transport.QueueState;
import dev.podrpc.internal.transport.Responder;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.Framing;
import dev.podrpc.internal.wire.StreamPart;
import dev.podrpc.internal.wire.WireFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The caller's side of an exchange. Its request is written at most once, and it ends once. */
final class PendingRequest implements ClientExchange, Outgoing {
  private final RequestPublisher publisher;
  private final WireFormat format;
  private final Encoding encoding;
  private final Address to;
  private final Head head;
  private final String id;
  private final int bytes;
  private final long slowAt;
  private volatile Listener listener = why -> {};

  /** It is let go once it is written, since a reply can take long. */
  @GuardedBy("this")
  private @Nullable OutboundRequest content;

  @GuardedBy("this")
  private boolean ended;

  @GuardedBy("this")
  private Runnable whenEnded = () -> {};

  /** The pod that is sending a stream, from its first part until it needs to hear nothing more. */
  private final AtomicReference<@Nullable StreamPeer> peer = new AtomicReference<>();

  private volatile String replyQueue = "";

  private volatile boolean isAnswered;
  private volatile @Nullable Responder responder;
  private volatile @Nullable AtomicBoolean packTimedOut;

  PendingRequest(RequestPublisher publisher, WireFormat format, OutboundRequest content) {
    this.publisher = publisher;
    this.format = format;
    this.content = content;
    encoding = Framing.encodingOf(content.body());
    to = content.to();
    head = content.head();
    bytes = content.body().length;
    id = publisher.pending().nextId();
    long now = System.nanoTime();
    slowAt = now + (head.deadline() - now) / 3;
  }

  @Override
  public void start(Listener listener) {
    this.listener = listener;
    publisher.send(this);
  }

  /** The correlation id. */
  @Override
  public String id() {
    return id;
  }

  @Override
  public @Nullable Responder responder() {
    return responder;
  }

  @Override
  public @Nullable BrokerProblem problem() {
    return publisher.problem();
  }

  @Override
  public @Nullable QueueState queueState() {
    return isAnswered ? null : publisher.queueWatch().stateOf(to.queue());
  }

  @Override
  public void credit(Credit credit) {
    StreamPeer pod = peer.get();
    if (pod != null) {
      pod.credit(credit);
    }
  }

  @Override
  public void sendWhenReady(Supplier<Frame.@Nullable Items> frame) {
    publisher.pending().unwritten().add(new Outgoing.Items(this, () -> partsOf(frame.get())));
  }

  /** A lost connection ends the exchange, or else it resumes. */
  @Override
  public boolean isOrphaned() {
    return false;
  }

  @Override
  public boolean isResumable() {
    StreamPeer pod = peer.get();
    return pod != null && pod.isResumable();
  }

  @Override
  public void close() {
    Progress progress = finish();
    StreamPeer pod = peer.getAndSet(null);
    if (pod != null) {
      pod.cancel();
    } else if (progress == Progress.SENT
        && to.kind() != Address.Kind.EVERY_POD
        && to.kind() != Address.Kind.KEY
        && to.kind() != Address.Kind.EXCHANGE) {
      long millisLeft = Math.max(0, NANOSECONDS.toMillis(head.deadline() - System.nanoTime()));
      publisher.signal(
          Signal.toPodsOf(
              to.home(), PodExchange.CANCEL, id, Map.of(WireHeaders.TIME_LEFT, millisLeft)));
    }
  }

  @Override
  public void expire() {
    BrokerProblem problem = publisher.problem();
    if (problem != null) {
      fail(problem.text());
      return;
    }
    publisher.checkLinkAfterTimeout();
    publisher.missed(to);
    Progress progress = finish();
    if (progress == Progress.SENT) {
      // The next calls go singly, so each of their timeouts counts.
      publisher.quickMethods().set(head.method(), false);
      listener.onClosed(Ending.Plain.TIMED_OUT);
    } else if (progress == Progress.UNSENT) {
      listener.onClosed(new Ending.NoBroker("the broker did not take the request in time", false));
    }
  }

  /** A pack goes to one pod, so its timeouts count as one. */
  @Override
  public boolean isTimeoutExcused(long sentAt) {
    AtomicBoolean pack = packTimedOut;
    return publisher.wasStalledSince(sentAt) || (pack != null && pack.getAndSet(true));
  }

  @Override
  public void suspectLoss() {
    publisher.renewChannel();
  }

  void sentFrom(String queue) {
    replyQueue = queue;
  }

  /** The caller has a new connection, and this is a stream that has outlived the old one. */
  void rejoin() {
    StreamPeer pod = peer.get();
    if (pod != null) {
      pod.callerReconnected();
      listener.onRejoined();
    }
  }

  int bytes() {
    return bytes;
  }

  /** Gives the request the flag that its pack shares, or null if it now travels by itself. */
  void packed(@Nullable AtomicBoolean timedOut) {
    packTimedOut = timedOut;
  }

  /** Sets what to run when the request ends. It runs now if the request has ended. */
  synchronized void whenEnded(Runnable action) {
    if (ended) {
      action.run();
    } else {
      whenEnded = action;
    }
  }

  /** Takes a message that has this request's correlation id. */
  void replied(byte[] message, boolean isQuick, @Nullable Responder from) {
    if (!isAnswered) {
      responder = from;
    }
    isAnswered = true;
    StreamPart part = head.stream() == null ? null : format.readPart(message);
    if (part != null && part.pod() != null) {
      received(part.pod(), part);
    } else if (isResumable()) {
      return; // Such a stream sends its reply in a part, so this is from a second delivery of the
      // request.
    } else if (to.kind() == Address.Kind.EVERY_POD || finish() != Progress.ENDED) {
      publisher.quickMethods().set(head.method(), isQuick);
      listener.onFrame(new Frame.Message(message));
    }
  }

  synchronized boolean hasEnded() {
    return ended;
  }

  /** Whether it has used up a third of its time. */
  boolean isSlow(long now) {
    return !isAnswered && now - slowAt > 0;
  }

  /**
   * Its queue, if its timeout is near and would be explained by that queue's state. A pod's own
   * queue is left out: asking would keep a dead pod's from expiring.
   */
  Stream<String> queueToExplain(long now) {
    boolean isShared = to.kind() == Address.Kind.SHARED || to.isPool();
    return isShared && isSlow(now) && head.deadline() - now < QueueWatch.VALID_NANOS
        ? Stream.of(to.queue())
        : Stream.empty();
  }

  /** Ends the request because there is no usable connection. */
  void fail(String cause) {
    Progress progress = finish();
    if (progress != Progress.ENDED) {
      listener.onClosed(new Ending.NoBroker(cause, progress == Progress.SENT));
    }
  }

  void end(Ending why) {
    if (why == Ending.Plain.NO_QUEUE) {
      publisher.missed(to);
    }
    if (finish() != Progress.ENDED) {
      listener.onClosed(why);
    }
  }

  /** Hands the content to the writer. Returns null if the request has ended, or its time is up. */
  synchronized @Nullable OutboundRequest takeContent() {
    return head.deadline() - System.nanoTime() <= 0 ? null : dropContent();
  }

  private void received(StreamPart.Pod sender, StreamPart part) {
    if (peer.get() == null && !hasEnded()) {
      peer.set(new StreamPeer(publisher, id, replyQueue, encoding, sender));
    }
    StreamPeer pod = peer.get();
    if (pod == null || !pod.is(sender)) {
      return; // It is from a second run of the request.
    }
    if (part.end() && !pod.isResumable()) {
      peer.set(null);
      finish();
    }
    if (pod.hasMoved(sender)) {
      listener.onRejoined();
    }
    if (part.credit() != null) {
      listener.onCredit(part.credit());
    } else {
      Frame.Message reply = part.reply() == null ? null : new Frame.Message(part.reply());
      listener.onFrame(
          new Frame.Items(part.first(), part.items(), part.end() || reply != null, reply));
    }
  }

  private List<Signal> partsOf(Frame.@Nullable Items frame) {
    StreamPeer pod = peer.get();
    return frame == null || pod == null
        ? List.of()
        : format
            .in(encoding)
            .parts(StreamPart.ofItems(null, frame.first(), frame.items(), frame.isLast()))
            .stream()
            .map(pod::carrying)
            .toList();
  }

  @GuardedBy("this")
  private @Nullable OutboundRequest dropContent() {
    OutboundRequest dropped = content;
    content = null;
    if (dropped != null) {
      publisher.pending().releaseBytes(dropped);
    }
    return dropped;
  }

  private enum Progress {
    UNSENT,
    SENT,
    ENDED
  }

  /** Ends the request, and says how far it had come. */
  private Progress finish() {
    boolean sent;
    synchronized (this) {
      if (ended) {
        return Progress.ENDED;
      }
      ended = true;
      sent = dropContent() == null;
      whenEnded.run();
      whenEnded = () -> {};
    }
    publisher.pending().remove(this, sent);
    return sent ? Progress.SENT : Progress.UNSENT;
  }
}
