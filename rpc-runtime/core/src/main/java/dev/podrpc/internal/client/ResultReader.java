package dev.podrpc.internal.client;

import dev.podrpc.internal.flow.ItemSource;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.WireException;
import java.util.function.Function;
import java.util.stream.Stream;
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

  /** One result, after the caller's stream. */
  static <R extends @Nullable Object> ResultReader<R> ofUpload(Function<Reply, R> reply) {
    return new ResultReader<>(
        mismatch("the pod answered without taking the stream"),
        true,
        "opening of the stream",
        attempt -> new UploadResponse<>(attempt, reply));
  }

  /** A stream. */
  static <T extends @Nullable Object> ResultReader<ItemSource<T>> ofStream(
      Function<Slice, T> item, boolean mayStartSilent) {
    return new ResultReader<>(
        mismatch("the pod sent one result where a stream was due"),
        true,
        awaitedOfStream(mayStartSilent),
        attempt -> new ItemsResponse<>(attempt, item, mayStartSilent, false));
  }

  /** The items of a stream, or else the one result, as JSON text. */
  static ResultReader<ItemSource<String>> ofAnyItems(boolean sendsStream) {
    return new ResultReader<>(
        sendsStream
            ? mismatch("the pod answered without taking the stream")
            : reply -> ItemSource.of(Stream.ofNullable(reply.data()).map(Slice::toString)),
        true,
        awaitedOfStream(sendsStream),
        attempt -> new ItemsResponse<>(attempt, Slice::toString, sendsStream, sendsStream));
  }

  private static String awaitedOfStream(boolean mayStartSilent) {
    return mayStartSilent ? "opening of the stream" : "first item";
  }

  private static <R extends @Nullable Object> Function<Reply, R> mismatch(String what) {
    return reply -> {
      throw new WireException(what + ", so its version of the contract differs");
    };
  }
}
