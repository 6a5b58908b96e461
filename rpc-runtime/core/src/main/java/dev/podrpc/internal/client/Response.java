package dev.podrpc.internal.client;

import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.Head;
import dev.podrpc.internal.transport.StreamTerms;
import org.jspecify.annotations.Nullable;

/** Listens to the exchange of one attempt, and gives the attempt its outcome. */
interface Response extends Exchange.Listener {
  /** Takes what it needs before the request is sent. Returns why it cannot, or null if it has. */
  default @Nullable Failure reserve() {
    return null;
  }

  /** See {@link Head#stream}. */
  default @Nullable StreamTerms terms() {
    return null;
  }

  /** Goes on with the call, because the attempt has succeeded. */
  default void begin() {}

  /** Gives back what it holds, because the attempt has not succeeded. */
  default void discard() {}

  /** The response of a plain call. */
  record Single(Attempt<?> attempt) implements Response {
    @Override
    public void onFrame(Frame frame) {
      attempt.replied(((Frame.Message) frame).bytes());
    }

    @Override
    public void onClosed(Ending why) {
      attempt.closed(why);
    }
  }
}
