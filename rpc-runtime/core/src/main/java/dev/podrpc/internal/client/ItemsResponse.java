package dev.podrpc.internal.client;

import dev.podrpc.internal.flow.ItemSource;
import dev.podrpc.internal.thread.Futures;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.WireException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The response of a call that returns a stream. A fault after the opening goes to its reader. */
final class ItemsResponse<T extends @Nullable Object> extends StreamResponse<ItemSource<T>, T> {
  private final Function<Slice, T> decoder;
  private final boolean acceptsOneResult;

  /** With {@code acceptsOneResult}, a result that ends an open call is read as its one item. */
  ItemsResponse(
      Attempt<ItemSource<T>> attempt,
      Function<Slice, T> decoder,
      boolean mayStartSilent,
      boolean acceptsOneResult) {
    super(attempt, mayStartSilent);
    this.decoder = decoder;
    this.acceptsOneResult = acceptsOneResult;
  }

  @Override
  Outcome<ItemSource<T>> opened() {
    return Outcome.Succeeded.of(receiver);
  }

  @Override
  void end(Supplier<Outcome<ItemSource<T>>> outcome) {
    receiver.fail(() -> exceptionOf(outcome.get()));
  }

  @Override
  public void onReply(Frame.Message message) {
    Reply result = acceptsOneResult && isAttemptDecided() ? resultIn(message) : null;
    if (result == null) {
      super.onReply(message);
    } else {
      receiver.onItems(new Frame.Items(0, Stream.ofNullable(result.data()).toList(), true, null));
    }
  }

  @Override
  public T decode(Slice item) {
    try {
      return decoder.apply(item);
    } catch (WireException | IllegalStateException e) {
      receiver.cancel();
      throw unreadable(String.valueOf(e.getMessage()));
    }
  }

  private @Nullable Reply resultIn(Frame.Message message) {
    try {
      Reply reply = attempt.shared().format().readReply(message.bytes());
      return reply.isError() ? null : reply;
    } catch (WireException e) {
      return null;
    }
  }

  private RuntimeException exceptionOf(Outcome<ItemSource<T>> outcome) {
    Throwable thrown = outcome.thrown();
    return thrown == null
        ? unreadable("it is not a part of the stream")
        : Futures.<RuntimeException>rethrow(thrown);
  }

  private RuntimeException unreadable(String cause) {
    return exceptionOf(attempt.classifier().ofEnding(new Ending.Unreadable(cause)));
  }
}
