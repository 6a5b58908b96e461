package dev.podrpc.internal.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import dev.podrpc.internal.amqp.WireHeaders;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A request as the broker delivered it. */
final class DeliveredRequest implements InboundRequest {
  private final ReplyWriter replies;
  private final long tag;
  private final AMQP.BasicProperties properties;
  private final boolean redelivered;
  private final byte[] body;
  private final OptionalLong deadline;

  DeliveredRequest(
      ReplyWriter replies, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
    this.replies = replies;
    this.tag = envelope.getDeliveryTag();
    this.redelivered = envelope.isRedeliver();
    this.properties = properties;
    this.body = body;
    long left =
        millisLeft(
            WireHeaders.number(properties.getHeaders(), WireHeaders.TIME_LEFT),
            WireHeaders.number(properties.getHeaders(), WireHeaders.SENT_AT),
            System.currentTimeMillis());
    deadline =
        left < 0
            ? OptionalLong.empty()
            : OptionalLong.of(System.nanoTime() + MILLISECONDS.toNanos(left));
  }

  /**
   * Subtracts the time that a request spent in the queue, if the two machines' clocks give a
   * plausible figure. The broker drops a request that waits past its timeout, so a longer wait
   * means that the clocks differ.
   */
  static long millisLeft(long leftWhenSent, long sentAt, long now) {
    long left = Math.min(leftWhenSent, Integer.MAX_VALUE);
    long waited = now - sentAt;
    // Both clocks round down, so the real wait may be up to a millisecond shorter.
    return sentAt >= 0 && waited > 0 && waited < left ? left - waited + 1 : left;
  }

  @Override
  public byte[] body() {
    return body;
  }

  @Override
  public boolean redelivered() {
    return redelivered;
  }

  @Override
  public boolean wantsReply() {
    return properties.getReplyTo() != null && !properties.getReplyTo().isEmpty();
  }

  @Override
  public OptionalLong deadline() {
    return deadline;
  }

  @Override
  public boolean isOrphaned() {
    return !replies.isOpen();
  }

  @Override
  public int valueMask() {
    long mask = WireHeaders.number(properties.getHeaders(), WireHeaders.VALUE_MASK);
    return mask < 0 ? 0 : (int) mask;
  }

  @Override
  public @Nullable String header(String name) {
    return properties.getHeaders() == null
        ? null
        : Objects.toString(properties.getHeaders().get(name), null);
  }

  @Override
  public void finish(byte @Nullable [] reply) {
    replies.finish(tag, properties, wantsReply() ? reply : null);
  }
}
