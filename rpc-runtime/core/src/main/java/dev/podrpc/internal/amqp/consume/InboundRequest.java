package dev.podrpc.internal.amqp.consume;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A request that a pod has taken from a queue. It must be {@linkplain #finish finished} once. */
public interface InboundRequest {
  byte[] body();

  /** Whether the broker has delivered it before, so that it may have run already. */
  boolean redelivered();

  /** Whether it has a reply address. Delayed requests have none. */
  boolean wantsReply();

  /** A {@link System#nanoTime} instant. Requests from Go, and delayed ones, have no deadline. */
  OptionalLong deadline();

  /**
   * Whether its channel has closed. The broker has then taken it back, and no reply can be sent.
   */
  boolean isOrphaned();

  /** A bit for each segment of the path that the caller knows to be a value. */
  int valueMask();

  @Nullable String header(String name);

  /** Sends the reply, if there is one, and then acknowledges the request. It never waits. */
  void finish(byte @Nullable [] reply);

  default boolean isExpired() {
    return deadline().isPresent() && deadline().getAsLong() - System.nanoTime() <= 0;
  }
}
