package dev.podrpc.internal.amqp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Envelope;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A request as the broker delivered it. */
final class Delivered implements Incoming {
  final Replies replies;
  final long tag;
  final AMQP.BasicProperties properties;

  private final boolean redelivered;
  private final byte[] body;
  private final OptionalLong deadline;

  Delivered(Replies replies, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
    this.replies = replies;
    this.tag = envelope.getDeliveryTag();
    this.redelivered = envelope.isRedeliver();
    this.properties = properties;
    this.body = body;
    long left =
        millisLeft(
            Headers.number(properties.getHeaders(), Headers.TIME_LEFT),
            Headers.number(properties.getHeaders(), Headers.SENT_AT),
            System.currentTimeMillis());
    deadline =
        left < 0
            ? OptionalLong.empty()
            : OptionalLong.of(System.nanoTime() + MILLISECONDS.toNanos(left));
  }

  /**
   * Takes the time spent queued from the time that was left, where the two clocks give a plausible
   * figure. The broker drops what has waited longer than it had, so such a figure means skew.
   */
  static long millisLeft(long leftWhenSent, long sentAt, long now) {
    long left = Math.min(leftWhenSent, Integer.MAX_VALUE);
    long waited = now - sentAt;
    // One of the milliseconds between two readings may be no time at all.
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
    long mask = Headers.number(properties.getHeaders(), Headers.VALUE_MASK);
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
    replies.finish(this, wantsReply() ? reply : null);
  }
}
