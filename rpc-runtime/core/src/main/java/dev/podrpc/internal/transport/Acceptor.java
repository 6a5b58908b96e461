package dev.podrpc.internal.transport;

import dev.podrpc.annotation.Encoding;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What takes the requests of one queue in a pod. */
public interface Acceptor {
  /** Whether a pod wants a queue's requests. */
  enum Demand {
    TAKING,
    /** Not for now. */
    PAUSED,
    /** Never again. */
    LEFT
  }

  Address address();

  /** Null unless the queue's requests are events. */
  default @Nullable EventFeed feed() {
    return null;
  }

  /** How many requests can run at once. */
  int handlers();

  /** How many unfinished requests to give it at most. */
  int prefetch();

  /**
   * The lines that a request can be {@linkplain ServerExchange#moveAside moved aside} into, apart
   * from the general one. Each has the number of its requests to give this acceptor at most.
   */
  Map<String, Integer> lines();

  /** It is asked from time to time, and after {@link Subscription#refresh}. */
  Demand demand();

  /** Takes a request, often on the thread that reads the socket. It must close the exchange. */
  void accept(ServerExchange exchange);

  /** Returns the error to send in place of a reply that the broker has refused. */
  byte[] replyRefused(Encoding encoding, String cause);
}
