package dev.podrpc.internal.transport;

import java.util.List;
import java.util.function.Supplier;

/**
 * One side of one call. A plain call has one frame each way: the request that opens the exchange,
 * and the reply. Any thread may call these methods.
 */
public interface Exchange {
  /** Hears from the other side, often on the thread that reads the socket. It must not block. */
  interface Listener {
    default void onFrame(Frame frame) {}

    default void onCredit(Credit credit) {}

    /** The exchange has ended, other than by its reply or by {@link #close}. */
    void onClosed(Ending why);
  }

  /** The side of an exchange that sends items. */
  interface ItemOutlet {
    /**
     * Asks for frames as soon as they can be written, so that all the items that are ready by then
     * travel together. {@code frames} must not block.
     */
    void sendWhenReady(Supplier<List<Frame>> frames);

    /** Whether its connection has ended, so that nothing can be sent any more. */
    boolean isOrphaned();
  }

  /** The side of an exchange that receives items. */
  interface ItemInlet {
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
