package dev.podrpc.internal.transport;

import dev.podrpc.internal.breaker.Permit;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calling side of a {@link Transport}. */
public interface ClientTransport {
  /** Hears of what concerns no open exchange. It must not block. */
  interface Listener {
    void onReconnected();

    /**
     * A pod can be called again. This may be repeated, with the same {@code occasion}.
     *
     * @param goneFor how long ago it may have become unreachable
     */
    void onPodReturned(String queue, String occasion, Duration goneFor);

    /** A reply has come for an exchange that has ended. See {@link ClientExchange#id}. */
    void onStrayReply(@Nullable String id, byte[] message);
  }

  /**
   * Prepares an exchange. Its request is sent when it is {@linkplain Exchange#start started}, and
   * all that follows is sent under the same permit.
   */
  ClientExchange open(Permit permit, Address to, Head head, byte[] request);

  /** Why requests cannot be sent, or null if they can. */
  @Nullable BrokerProblem problem();

  /** What works less well than it could. */
  List<String> warnings();

  /** Ends the open exchanges, and waits until it has disconnected, or until the deadline. */
  void close(long deadline);
}
