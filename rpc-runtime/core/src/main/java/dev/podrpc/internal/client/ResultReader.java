package dev.podrpc.internal.client;

import dev.podrpc.internal.flow.ItemSource;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.WireException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How what comes back for a request becomes a call's result.
 *
 * @param reply reads a whole reply, and throws {@link WireException} if it is not what was expected
 * @param failsOnError whether an error reply fails the call; if not, it is read like any other
 * @param awaited what the timeout waits for, in the words of its error
 * @param response makes what listens to the exchange of one attempt
 */
record ResultReader<R extends @Nullable Object>(
    Function<Reply, R> reply,
    boolean failsOnError,
    String awaited,
    Function<Attempt<R>, Response> response) {
  /** One reply, which fails the call if it is an error. */
  static <R extends @Nullable Object> ResultReader<R> ofResult(Function<Reply, R> reply) {
    return new ResultReader<>(reply, true, "reply", Response.Single::new);
  }

  /** One reply, whatever its status. */
  static <R extends @Nullable Object> ResultReader<R> ofAnyReply(Function<Reply, R> reply) {
    return new ResultReader<>(reply, false, "reply", Response.Single::new);
  }

  /** A stream. {@code reply} is for a pod that sends one result instead. */
  static <T extends @Nullable Object> ResultReader<ItemSource<T>> ofStream(
      Function<Slice, T> item, boolean mayStartSilent, Function<Reply, ItemSource<T>> reply) {
    return new ResultReader<>(
        reply,
        true,
        mayStartSilent ? "opening of the stream" : "first item",
        attempt -> new StreamResponse<>(attempt, item, mayStartSilent));
  }
}
