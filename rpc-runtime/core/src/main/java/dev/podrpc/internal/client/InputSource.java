package dev.podrpc.internal.client;

import dev.podrpc.internal.contract.MethodDescriptor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The user's {@link Stream} or {@link Flow.Publisher}, from which a call takes the items that it
 * sends. A {@code Stream} can be read only once, and must be closed even if it never is.
 */
public final class InputSource implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(InputSource.class);
  static final InputSource NONE = new InputSource(null);

  private final @Nullable Object source;
  private final AtomicBoolean isTaken = new AtomicBoolean();

  InputSource(@Nullable Object source) {
    this.source = source;
  }

  /** The stream among a call's arguments, if its method takes one. */
  public static InputSource of(MethodDescriptor method, @Nullable Object[] arguments) {
    return method.takesStream()
        ? new InputSource(arguments[method.indexesOf(MethodDescriptor.Place.STREAM)[0]])
        : NONE;
  }

  boolean needsClosing() {
    return source instanceof Stream<?>;
  }

  boolean isMissing() {
    return source == null;
  }

  /** Hands the source to a sender, which releases it. Returns null for a stream that is used up. */
  @Nullable Object take() {
    return needsClosing() && isTaken.getAndSet(true) ? null : source;
  }

  /** Closes a stream that no sender has taken. */
  @Override
  public void close() {
    try {
      if (source instanceof Stream<?> stream && !isTaken.getAndSet(true)) {
        stream.close();
      }
    } catch (Throwable thrown) {
      log.warn("Closing the source of a stream failed", thrown);
    }
  }

  /**
   * A call that succeeds without having opened has a fallback's stream, which may still read it.
   */
  void closeIfFails(@Nullable CompletableFuture<?> opening) {
    if (needsClosing() && opening != null) {
      Future<?> unused =
          opening.whenComplete(
              (items, failure) -> {
                if (failure != null) {
                  close();
                }
              });
    }
  }

  /** Closes it when a call that has one result ends. */
  void closeAfter(CompletableFuture<?> call) {
    if (needsClosing()) {
      Future<?> unused = call.whenComplete((result, failure) -> close());
    }
  }
}
