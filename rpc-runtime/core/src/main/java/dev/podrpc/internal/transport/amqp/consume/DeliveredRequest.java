package dev.podrpc.internal.transport.amqp.consume;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import dev.podrpc.internal.transport.Credit;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.wire.StreamPart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
  private final AtomicBoolean isTaken = new AtomicBoolean(true);
  private final @Nullable CallId id;
  private volatile @Nullable Listener listener;
  private final AMQP.BasicProperties properties;
  private final boolean redelivered;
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
    this.tag = envelope.getDeliveryTag();
    this.redelivered = envelope.isRedeliver();
    this.properties = properties;
    this.body = body;
    this.unreleased = unreleased;
    id = CallId.of(properties);
    long timeoutMillis = Math.min(Integer.MAX_VALUE, number(WireHeaders.TIME_LEFT));
    long sentMillis = number(WireHeaders.SENT_AT);
    long waitedMillis =
        timeoutMillis < 0 || sentMillis < 0
            ? 0
            : wait.estimate(
                Objects.toString(properties.getReplyTo(), ""),
                sentMillis,
                System.currentTimeMillis(),
                timeoutMillis,
                earlierDeliveries() > 0 ? QueueWait.Arrival.AGAIN : arrival);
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
    return properties.getReplyTo() != null && !properties.getReplyTo().isEmpty();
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
  public @Nullable Credit firstCredit() {
    Credit credit = WireHeaders.credit(properties);
    return id == null || credit.items() < 0 ? null : credit;
  }

  @Override
  public @Nullable String whyNoStreams() {
    return channel.spec().control().name() == null
        ? "the broker has refused its control queue"
        : null;
  }

  @Override
  public void start(Listener listener) {
    this.listener = listener;
  }

  @Override
  public void checkHistory(boolean mayRunAgain, Consumer<History> told) {
    // A cancellation is for the copy that runs, so this one listens only once that is known.
    Consumer<History> found =
        history -> {
          Listener call = requireNonNull(listener);
          if (history == History.CLEAR
              && id != null
              && !channel.spec().control().exchanges().add(id, call)) {
            call.onClosed(Ending.Plain.CANCELLED);
          }
          told.accept(history);
        };
    if (!mayRunAgain && earlierDeliveries() > 0) {
      found.accept(History.MAY_HAVE_RUN);
    } else if (!mayRunAgain) {
      channel.claim(this, first -> found.accept(first ? History.CLEAR : History.DUPLICATE));
    } else if (!redelivered) {
      found.accept(History.CLEAR);
    } else if (earlierDeliveries() >= channel.spec().options().maxDeliveries()) {
      found.accept(History.LOST_TOO_OFTEN);
    } else {
      // A classic queue does not count deliveries, so a copy with the count takes its place.
      channel.requeue(this, () -> found.accept(History.CLEAR));
    }
  }

  @Override
  public boolean stepAside() {
    return channel.ackIfRoom(this);
  }

  @Override
  public void reply(byte[] message, boolean isQuick) {
    if (wantsReply()) {
      channel.replies().answer(properties, message, isQuick);
    }
  }

  @Override
  public void beginStream() {
    release();
  }

  @Override
  public void sendWhenReady(Supplier<List<Frame>> frames) {
    String control = Objects.toString(channel.spec().control().name(), "");
    channel.replies().sendWhenWriting(properties, () -> messagesOf(frames.get(), control));
  }

  @Override
  public void close() {
    Listener started = listener;
    if (id != null && started != null) {
      channel.spec().control().exchanges().remove(id, started);
    }
    release();
  }

  /** Ends the exchange, because the broker has the request or a copy of it. */
  void givenBack() {
    Listener started = listener;
    if (started != null) {
      started.onClosed(Ending.Plain.GIVEN_BACK);
    }
    close();
  }

  private void release() {
    if (isTaken.getAndSet(false)) {
      channel.finish(this);
    }
  }

  private List<byte[]> messagesOf(List<Frame> frames, String control) {
    List<byte[]> messages = new ArrayList<>();
    for (Frame frame : frames) {
      if (frame instanceof Frame.Items items) {
        StreamPart part = new StreamPart(control, items.first(), items.items(), items.isLast());
        messages.addAll(channel.spec().format().parts(part));
      } else {
        messages.add(((Frame.Message) frame).bytes());
      }
    }
    return messages;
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
