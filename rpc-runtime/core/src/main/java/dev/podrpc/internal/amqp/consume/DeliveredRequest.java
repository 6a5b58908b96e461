package dev.podrpc.internal.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import dev.podrpc.internal.amqp.WireHeaders;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request as the broker delivered it. */
final class DeliveredRequest implements InboundRequest {
  private final Deliveries channel;
  private final long tag;
  private final AtomicInteger unreleased;
  private volatile boolean isQuick;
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
  public byte[] body() {
    return body;
  }

  @Override
  public @Nullable String unreadable() {
    return WireHeaders.unreadable(properties);
  }

  @Override
  public boolean redelivered() {
    return redelivered;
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
  public @Nullable String header(String name) {
    return WireHeaders.text(properties, name);
  }

  @Override
  public void finish(byte @Nullable [] reply) {
    channel.finish(this, wantsReply() ? reply : null, isQuick);
  }

  @Override
  public void markQuick() {
    isQuick = true;
  }

  @Override
  public void reply(Supplier<List<byte[]>> messages) {
    if (wantsReply()) {
      channel.reply(this, messages);
    }
  }

  @Override
  public long number(String header) {
    return WireHeaders.number(properties.getHeaders(), header);
  }

  @Override
  public void requeue(Runnable ifRefused) {
    channel.requeue(this, ifRefused);
  }

  @Override
  public void claim(Consumer<Boolean> decided) {
    channel.claim(this, decided);
  }

  @Override
  public Map<String, String> userHeaders() {
    return WireHeaders.ofUser(properties);
  }

  @Override
  public @Nullable CallId callId() {
    return CallId.of(properties);
  }

  @Override
  public boolean leavePrefetch() {
    return channel.ackIfRoom(this);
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
