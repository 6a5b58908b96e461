package dev.podrpc.internal.client;

import dev.podrpc.internal.amqp.publish.PendingRequest;
import dev.podrpc.internal.amqp.publish.PodSignals;
import dev.podrpc.internal.amqp.publish.TransportEvent;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.wire.Envelopes;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes the replies of one attempt whose request gets many. It passes one event on to the attempt:
 * {@link TransportEvent.Plain#STARTED} once the call has its result, or else the failure.
 */
interface Conversation extends PendingRequest.Listener {
  /**
   * What the conversations of one runtime share. {@code streams} has a permit for each stream that
   * may still be opened.
   */
  record Shared(PodSignals signals, Scheduler scheduler, Envelopes envelopes, Semaphore streams) {}

  /** {@code explain} makes the exception for an event that comes after the attempt has ended. */
  record Wiring(
      Shared shared,
      PendingRequest.Listener attempt,
      Function<TransportEvent, RuntimeException> explain) {}

  /** Adds what the request has to carry. Returns why it must not be sent, or null if it may be. */
  @Nullable Failure prepare(Map<String, String> headers);

  Object result();

  /**
   * Ends the conversation, because its attempt did not succeed. {@code request} is null if none was
   * sent.
   */
  void close(@Nullable PendingRequest request);
}
