package dev.podrpc.internal.transport.amqp.consume;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.EventDelivery;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.Framing;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request as the broker delivered it, and the pod's side of its exchange. */
final class DeliveredRequest implements ServerExchange {
  private final Deliveries channel;
  private final long tag;
  private final AtomicInteger unreleased;
  private final QueueSpec.Shared shared;
  private final AtomicBoolean isOpen = new AtomicBoolean(true);

  /**
   * The ack waits for the exchange to close, for a large reply to be written, and for an event's
   * copy to be stored.
   */
  private final AtomicInteger ackWaitsFor = new AtomicInteger(1);

  private volatile boolean hasStarted;
  private volatile long startedAt;
  private volatile boolean isClaimed;
  private volatile boolean mayRunAgain;
  private volatile @Nullable CallerPeer caller;
  private final AMQP.BasicProperties properties;
  private final boolean redelivered;
  private final @Nullable DeliveredEvent event;
  private final byte[] body;
  private final long arrivedAt = System.nanoTime();
  private final long sentAt;
  private final OptionalLong deadline;

  /**
   * {@code unreleased} counts the requests of its message that still need it to be unacknowledged.
   */
  DeliveredRequest(
      Deliveries channel,
      Envelope envelope,
      AtomicInteger unreleased,
      AMQP.BasicProperties properties,
      byte[] body,
      QueueWait.Arrival arrival,
      QueueWait wait) {
    this.channel = channel;
    shared = channel.queue.spec().shared();
    this.tag = envelope.getDeliveryTag();
    this.redelivered = envelope.isRedeliver();
    this.properties = properties;
    this.body = body;
    this.unreleased = unreleased;

    event =
        channel.queue.spec().hasEvents()
            ? new DeliveredEvent(
                this,
                Objects.requireNonNullElse(
                    WireHeaders.text(properties, WireHeaders.EXCHANGE), envelope.getExchange()),
                channel.queue.intake())
            : null;
    long timeoutMillis =
        event != null ? -1 : Math.min(Integer.MAX_VALUE, number(WireHeaders.TIME_LEFT));
    long sentMillis = number(WireHeaders.SENT_AT);
    long waitedMillis =
        timeoutMillis < 0 || sentMillis < 0
            ? 0
            : wait.estimate(
                Objects.toString(properties.getReplyTo(), ""),
                sentMillis,
                System.currentTimeMillis(),
                timeoutMillis,
                earlierDeliveries() + moves() > 0 ? QueueWait.Arrival.AGAIN : arrival);
    sentAt = arrivedAt - MILLISECONDS.toNanos(waitedMillis);
    deadline =
        timeoutMillis < 0
            ? OptionalLong.empty()
            : OptionalLong.of(sentAt + MILLISECONDS.toNanos(timeoutMillis));
  }

  @Override
  public byte[] request() {
    return body;
  }

  @Override
  public Encoding encoding() {
    // The content type is all that is left of a request that was too large.
    return body.length == 0 && Framing.mediaType(Encoding.CBOR).equals(properties.getContentType())
        ? Encoding.CBOR
        : Framing.encodingOf(body);
  }

  @Override
  public @Nullable EventDelivery event() {
    return event;
  }

  @Override
  public @Nullable String unreadable() {
    return WireHeaders.unreadable(properties);
  }

  @Override
  public long earlierDeliveries() {
    long counted = Math.min(Integer.MAX_VALUE, Math.max(0, number(WireHeaders.DELIVERIES)));
    return counted + (redelivered ? 1 : 0);
  }

  @Override
  public boolean wantsReply() {
    return event == null && properties.getReplyTo() != null && !properties.getReplyTo().isEmpty();
  }

  @Override
  public long sentAt() {
    return sentAt;
  }

  @Override
  public OptionalLong deadline() {
    return deadline;
  }

  @Override
  public boolean isOrphaned() {
    return !channel.isConnected();
  }

  @Override
  public int valueMask() {
    return (int) Math.max(0, number(WireHeaders.VALUE_MASK));
  }

  @Override
  public @Nullable String tracingHeader(String name) {
    return WireHeaders.text(properties, name);
  }

  @Override
  public Map<String, String> headers() {
    return WireHeaders.ofUser(properties);
  }

  @Override
  public @Nullable StreamTerms streamTerms() {
    Credit credit = WireHeaders.credit(properties);
    long inputMillis = Math.min(Integer.MAX_VALUE, number(WireHeaders.STREAM_INPUT));
    return CallId.of(properties) == null || credit.items() < 0
        ? null
        : new StreamTerms(
            credit,
            number(WireHeaders.STREAM_SILENT) > 0,
            number(WireHeaders.STREAM_RESUME) > 0,
            inputMillis < 0 ? null : Duration.ofMillis(inputMillis));
  }

  @Override
  public @Nullable String whyNoStreams() {
    return shared.control().name() == null ? "the broker has refused its control queue" : null;
  }

  @Override
  public void start(Listener listener) {
    caller =
        new CallerPeer(
            shared.control(),
            shared.format().in(encoding()),
            properties,
            channel.replies,
            listener);
  }

  @Override
  public void checkHistory(boolean mayRunAgain, Consumer<History> found) {
    this.mayRunAgain = mayRunAgain;
    Intake intake = channel.queue.intake();
    Runnable clear =
        () -> {
          listenForControl(); // A cancellation is for the copy that runs, and now that is this one.
          found.accept(History.CLEAR);
        };
    if (earlierDeliveries() >= (mayRunAgain ? shared.options().maxDeliveries() : 1)) {
      found.accept(mayRunAgain ? History.LOST_TOO_OFTEN : History.MAY_HAVE_RUN);
    } else if (!mayRunAgain) {
      isClaimed = true; // The claim may be in the log from now on, even before it is decided.
      intake
          .claims()
          .claim(
              this,
              isFirst -> {
                if (isFirst) {
                  clear.run();
                } else {
                  found.accept(History.DUPLICATE);
                }
              });
    } else if (redelivered) {
      // A classic queue does not count deliveries, so a copy with the count takes its place.
      intake.requeuer().add(this, Duration.ZERO, clear);
    } else {
      clear.run();
    }
  }

  @Override
  public void started(long at) {
    startedAt = at;
    hasStarted = true;
  }

  @Override
  public int moves() {
    return (int) Math.min(1_000_000, Math.max(0, number(WireHeaders.MOVES)));
  }

  @Override
  public boolean wasAside() {
    return channel.queue.spec().isSide();
  }

  @Override
  public boolean isWantedElsewhere() {
    return channel.queue.hasOtherTakersAndNoBacklog();
  }

  @Override
  public boolean isHeldTooLong() {
    return System.nanoTime() - arrivedAt > channel.queue.intake().ackAfterNanos();
  }

  @Override
  public void giveBack(Runnable ifKept) {
    handBack(channel.queue.spec().name(), ifKept);
  }

  @Override
  public boolean canMoveAside(String line) {
    if (event != null && line.equals(GENERAL_LINE)) {
      return false; // No event is more urgent than another, so none would gain.
    }
    SideQueues sides = channel.queue.intake().sides();
    return sides.queueFor(line, this) != null && sides.areKnownToAll();
  }

  @Override
  public void moveAside(String line, Runnable ifKept) {
    handBack(
        Objects.requireNonNullElse(
            channel.queue.intake().sides().queueFor(line, this), channel.queue.spec().name()),
        ifKept);
  }

  @Override
  public void reply(byte[] message, boolean isQuick) {
    if (wantsReply() && message.length <= Pack.MAX_MEMBER_BYTES) {
      channel.replies.answer(replyAddress(), message, isQuick);
    } else if (wantsReply()) {
      ByteBudget unwritten = shared.memory().unwritten();
      unwritten.acquire(message.length);
      Runnable allowAck = delayAck();
      channel.replies.answerLarge(
          replyAddress(),
          message,
          () -> {
            unwritten.release(message.length);
            allowAck.run();
          });
    }
  }

  @Override
  public void beginStream(boolean mayResume) {
    requireNonNull(caller).beginStream(replyAddress(), mayResume);
    release();
  }

  @Override
  public boolean isResumable() {
    return requireNonNull(caller).isResumable();
  }

  @Override
  public void sendWhenReady(Supplier<Frame.@Nullable Items> frame) {
    requireNonNull(caller).sendWhenReady(frame);
  }

  @Override
  public void credit(Credit credit) {
    requireNonNull(caller).credit(credit);
  }

  @Override
  public void close() {
    stopListening();
    release();
  }

  /** Ends the exchange, because the broker has the request or a copy of it. */
  void givenBack() {
    CallerPeer started = caller;
    if (started != null) {
      started.listener().onClosed(Ending.Plain.GIVEN_BACK);
    }
    close();
  }

  boolean hasStarted() {
    return hasStarted;
  }

  boolean isRedelivered() {
    return redelivered;
  }

  boolean mayRunAgain() {
    return mayRunAgain;
  }

  boolean isClaimed() {
    return isClaimed;
  }

  Map<String, Object> copyOfHeaders() {
    Map<String, Object> copy =
        new HashMap<>(Objects.requireNonNullElse(properties.getHeaders(), Map.of()));
    if (event != null) {
      copy.put(WireHeaders.EXCHANGE, event.source());
    }
    return copy;
  }

  /** Holds the ack back, unless it has gone. Returns what lets it go. */
  Runnable delayAck() {
    return ackWaitsFor.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0
        ? this::ackIfLast
        : () -> {};
  }

  private ReplyAddress replyAddress() {
    long waited = (hasStarted ? startedAt : System.nanoTime()) - sentAt;
    return ReplyAddress.of(properties, NANOSECONDS.toMillis(Math.max(0, waited)));
  }

  private void handBack(String queue, Runnable ifKept) {
    if (channel.queue.spec().isPool() && !channel.queue.spec().isWanted()) {
      ifKept.run(); // This may be the pool's last pod, and then nobody would take the copy.
      return;
    }
    stopListening(); // A cancellation that comes now is kept for the copy.
    channel.handBack(
        this,
        queue,
        () -> {
          listenForControl();
          ifKept.run();
        });
  }

  private void listenForControl() {
    if (isOpen.get()) {
      requireNonNull(caller).listen();
    }
  }

  private void stopListening() {
    CallerPeer started = caller;
    if (started != null) {
      started.stopListening();
    }
  }

  private void release() {
    if (isOpen.getAndSet(false)) {
      ackIfLast();
    }
  }

  private void ackIfLast() {
    if (ackWaitsFor.decrementAndGet() == 0) {
      channel.finish(this);
    }
  }

  private long number(String header) {
    return WireHeaders.number(properties.getHeaders(), header);
  }

  /** How long it is until a delayed request falls due, by this pod's clock. Zero if it is due. */
  long millisEarly() {
    return Math.max(0, Math.max(0, number(WireHeaders.DUE_AT)) - System.currentTimeMillis());
  }

  void ackNow() throws IOException {
    channel.ackNow(this);
  }

  boolean isLastOfItsMessage() {
    return unreleased.decrementAndGet() == 0;
  }

  long tag() {
    return tag;
  }

  AMQP.BasicProperties properties() {
    return properties;
  }

  long arrivedAt() {
    return arrivedAt;
  }
}
