package dev.podrpc.internal.transport;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.wire.Framing;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The pod's side of a call. If the pod is lost before it has closed the exchange or begun a stream,
 * a request from a shared queue goes to another pod.
 */
public interface ServerExchange extends Exchange, Exchange.ItemInlet, Exchange.ItemOutlet {
  /** The line of the requests that wait only for a handler. */
  String GENERAL_LINE = "";

  /** What is known of earlier runs of a request. */
  enum History {
    /** Nothing speaks against running it. */
    CLEAR,
    /** It must not run twice, and a pod that had it was lost. */
    MAY_HAVE_RUN,
    /** It must not run twice, and a pod has taken another copy of it. */
    DUPLICATE,
    /** So many pods were lost with it that it may be what stops them. */
    LOST_TOO_OFTEN
  }

  byte[] request();

  /** That of the request, and so of all that is sent back. */
  default Encoding encoding() {
    return Framing.encodingOf(request());
  }

  /** Null unless its queue has a {@linkplain Acceptor#feed feed}. */
  default @Nullable EventDelivery event() {
    return null;
  }

  /** Why the request arrived without its content, or null if it is whole. */
  @Nullable String unreadable();

  /** Whether a caller waits for a reply. None does for a one-way or a delayed request. */
  boolean wantsReply();

  /** The instant at which the request was sent, or else at which it arrived. */
  long sentAt();

  /** Requests from Go, and those that get no reply, have no deadline. */
  OptionalLong deadline();

  /** See {@link Head#valueMask}. */
  int valueMask();

  /** The user's headers, by their names in lower case. */
  Map<String, String> headers();

  @Nullable String tracingHeader(String name);

  /** See {@link Head#stream}. */
  @Nullable StreamTerms streamTerms();

  /** Why this pod cannot send streams, or null if it can. */
  @Nullable String whyNoStreams();

  /** How many pods were lost while they had this request. */
  long earlierDeliveries();

  /**
   * Finds out whether the request may run, which must come before all else. Until then the
   * transport has the request, and the pod must not end it. {@code found} may be told later, on a
   * thread that it must not block. If the request goes back to the broker instead, the listener is
   * told {@link Ending.Plain#GIVEN_BACK}.
   */
  void checkHistory(boolean mayRunAgain, Consumer<History> found);

  /** Says when the handler starts. Until then the transport never acknowledges the request. */
  void started(long at);

  /** How many times a pod has given it back or moved it aside. */
  int moves();

  /** Whether it came from a side queue, and so does not keep new requests from arriving. */
  boolean wasAside();

  /** Whether another pod might start it sooner, since its queue has other takers and no backlog. */
  boolean isWantedElsewhere();

  /** Whether the broker will not let this pod keep it waiting much longer. */
  boolean isHeldTooLong();

  /**
   * Puts the request back in the queue that it came from. That does not count as a delivery. The
   * listener is then told {@link Ending.Plain#GIVEN_BACK}, or else {@code ifKept} runs, and the pod
   * still has the only copy.
   */
  void giveBack(Runnable ifKept);

  /** Whether {@link #moveAside} is possible now. If not, asking may make it possible soon. */
  boolean canMoveAside(String line);

  /** As {@link #giveBack}, to a side queue that pods take from only as far as they have room. */
  void moveAside(String line, Runnable ifKept);

  /**
   * Sends the reply, even if the exchange has been closed. {@code isQuick} says that the method
   * takes so little time that a pod can be given many of its requests at once.
   */
  void reply(byte[] message, boolean isQuick);

  /** Says that the call goes on as a stream. From now on the request cannot go to another pod. */
  void beginStream(boolean mayResume);
}
