package dev.podrpc.internal.amqp.consume;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A request that a pod has taken from a queue. It must be {@linkplain #finish finished} or
 * {@linkplain #requeue requeued} once. None of its methods waits.
 */
public interface InboundRequest {
  byte[] body();

  /** Why the request arrived without its body and headers, or null if it is whole. */
  @Nullable String unreadable();

  /** Whether the broker has delivered it before, so that it may have run already. */
  boolean redelivered();

  /** How many times it has been delivered before, as far as {@link #requeue} has counted. */
  long earlierDeliveries();

  /** Whether it has a reply address. Delayed requests have none. */
  boolean wantsReply();

  /** The {@link System#nanoTime} instant at which it was sent, or else at which it arrived. */
  long sentAt();

  /** A {@link System#nanoTime} instant. Requests from Go, and delayed ones, have no deadline. */
  OptionalLong deadline();

  /**
   * Whether its connection has ended. The broker has then taken it back, and no reply can be sent.
   */
  boolean isOrphaned();

  /** A bit for each segment of the path that the caller knows to be a value. */
  int valueMask();

  @Nullable String header(String name);

  /** The headers that the caller's code has set, by their names in lower case. */
  Map<String, String> userHeaders();

  /** Null if the request cannot be told from its caller's others, as those from Go cannot. */
  @Nullable CallId callId();

  /**
   * Acknowledges a request that has to wait, so that the broker sends others. It is then not
   * delivered again after a crash. Returns false, and does nothing, if the pod holds too much
   * already.
   */
  boolean leavePrefetch();

  /**
   * Has the reply say that the method is quick, so that its caller may pack further requests for
   * it.
   */
  void markQuick();

  /** Sends the reply, if there is one, and then acknowledges the request. */
  void finish(byte @Nullable [] reply);

  /**
   * Sends replies to a request that has been finished without one. They are asked for when they can
   * be written, on a thread that must not wait.
   */
  void reply(Supplier<List<byte[]>> messages);

  /** A header as a number, or -1 if it is missing. */
  long number(String header);

  /**
   * Replaces a redelivered request with a copy at the back of its queue, which records the number
   * of deliveries. A classic queue does not count them.
   *
   * @param ifRefused runs if the broker does not take the copy, and must finish the request
   */
  void requeue(Runnable ifRefused);

  /**
   * Finds out whether this is the first copy of a delayed request that any pod is about to run.
   * {@code decided} is told so later, on a thread that it must not block. If the question cannot be
   * answered, the request goes back to the broker, and {@code decided} is not called.
   */
  void claim(Consumer<Boolean> decided);
}
