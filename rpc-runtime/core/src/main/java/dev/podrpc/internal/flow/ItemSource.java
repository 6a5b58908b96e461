package dev.podrpc.internal.flow;

import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Items that one reader takes in order. Any thread may cancel it. */
public interface ItemSource<T extends @Nullable Object> {
  /** What a source has for its reader. */
  enum Next {
    ITEM,
    NOT_YET,
    END
  }

  /**
   * Says what comes next, or throws the stream's error. Without {@code wantsItem} it only looks for
   * the end, and never returns {@link Next#ITEM}.
   */
  Next peek(boolean wantsItem);

  /** Removes the item that {@link #peek} has found. */
  T take();

  /** Sets what to run when {@link #peek} may have something new. It must not block. */
  void onChange(Runnable action);

  /** Whether a sender in another process still works for it. */
  default boolean isLive() {
    return false;
  }

  /** Stops the sender. What has not been read is dropped. */
  void cancel();

  /** The items of a stream in this process. Peeking waits for the next. */
  static <T extends @Nullable Object> ItemSource<T> of(Stream<? extends T> stream) {
    return new StreamSource<>(stream);
  }

  /** The items of a publisher in this process, which is subscribed to at the first peek. */
  static <T extends @Nullable Object> ItemSource<T> of(Flow.Publisher<? extends T> publisher) {
    return new PublisherSource<>(publisher);
  }
}
