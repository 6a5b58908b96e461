package dev.podrpc.internal.transport;

import dev.podrpc.internal.wire.Credit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One side of one call. A plain call has one frame each way: the request that opens the exchange,
 * and the reply. Any thread may call these methods.
 */
public interface Exchange {
  /** Hears from the other side, often on the thread that reads the socket. It must not block. */
  interface Listener {
    default void onFrame(Frame frame) {}

    default void onCredit(Credit credit) {}

    /** One side of a stream has a new connection, so frames and credit may have been lost. */
    default void onRejoined() {}

    /** The exchange has ended, other than by its reply or by {@link #close}. */
    void onClosed(Ending why);
  }

  /** One end of a stream. */
  interface ItemPath {
    /**
     * Whether the stream outlives a lost connection. It then loses frames, which must be sent
     * again.
     */
    boolean isResumable();
  }

  /** The side of an exchange that sends items. */
  interface ItemOutlet extends ItemPath {
    /**
     * Asks for a frame as soon as it can be written, so that all the items that are ready by then
     * travel together. {@code frame} must not block. It is asked once, even if the connection ends.
     */
    void sendWhenReady(Supplier<Frame.@Nullable Items> frame);

    /** Whether its connection has ended, so that nothing can be sent any more. */
    boolean isOrphaned();
  }

  /** The side of an exchange that receives items. */
  interface ItemInlet extends ItemPath {
    /** Tells the sender how much it may have sent in all, and that this side is alive. */
    void credit(Credit credit);
  }

  /** Sets the listener, once. It may be called before this returns. */
  void start(Listener listener);

  /**
   * Says that this side is done, and frees what the transport holds. Only the first call counts.
   */
  void close();
}
