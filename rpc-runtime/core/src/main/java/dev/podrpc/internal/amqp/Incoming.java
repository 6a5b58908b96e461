package dev.podrpc.internal.amqp;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One request that a server has taken, and must {@link #finish} exactly once. */
public interface Incoming {
  byte[] body();

  boolean redelivered();

  boolean wantsReply();

  /** A {@link System#nanoTime} instant. Go's requests and delayed ones have none. */
  OptionalLong deadline();

  /** Whether its channel is gone, so that no reply can be sent and the broker has taken it back. */
  boolean isOrphaned();

  /** The path's segments that the caller knows to be values. */
  int valueMask();

  @Nullable String header(String name);

  /** Sends the reply, if there is one and an address for it, and then the ack. It never waits. */
  void finish(byte @Nullable [] reply);

  default boolean isExpired() {
    return deadline().isPresent() && deadline().getAsLong() - System.nanoTime() <= 0;
  }
}
