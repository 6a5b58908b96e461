package dev.podrpc.internal.client;

import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.flow.ItemReceiver;
import dev.podrpc.internal.flow.ItemSource;
import dev.podrpc.internal.transport.Credit;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.WireException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The response of a call that returns a stream. The attempt succeeds with the first item. A fault
 * before that fails the attempt, and a later one goes to the stream's reader.
 */
final class StreamResponse<T extends @Nullable Object> implements Response, ItemReceiver.Owner<T> {
  private static final String NO_MEMORY =
      "streams' unread items have used up their memory (maxBufferedBytes)";

  private final Attempt<ItemSource<T>> attempt;
  private final Function<Slice, T> decoder;
  private final ItemReceiver<T> receiver;
  private final AtomicBoolean attemptIsDecided = new AtomicBoolean();
  private final CompletableFuture<Boolean> over = new CompletableFuture<>();

  StreamResponse(Attempt<ItemSource<T>> attempt, Function<Slice, T> decoder) {
    this.attempt = attempt;
    this.decoder = decoder;
    receiver =
        new ItemReceiver<>(
            this,
            credit -> attempt.exchange().credit(credit),
            attempt.shared().windows(),
            attempt.shared().scheduler());
  }

  @Override
  public @Nullable Failure reserve() {
    if (attempt.shared().windows().isFull()) {
      return new Failure.TooManyCalls(NO_MEMORY);
    }
    Semaphore places = attempt.shared().streamPlaces();
    if (!places.tryAcquire()) {
      return new Failure.TooManyCalls("too many streams are open already (maxStreams)");
    }
    whenOver(places::release);
    return null;
  }

  @Override
  public Credit firstCredit() {
    return receiver.credit();
  }

  @Override
  public void discard() {
    receiver.cancel();
  }

  @Override
  public void onFrame(Frame frame) {
    if (frame instanceof Frame.Message reply) {
      fail(
          () -> attempt.replied(reply.bytes()),
          () -> attempt.classifier().ofMessage(reply.bytes()));
      return;
    }
    Frame.Items items = (Frame.Items) frame;
    receiver.onItems(items);
    if ((items.isLast() || !items.items().isEmpty()) && !attemptIsDecided.getAndSet(true)) {
      RequestLifetime parent = attempt.call().parent();
      if (parent != null) {
        whenOver(parent.onCancel(receiver::cancel));
      }
      attempt.opened(receiver);
    }
  }

  @Override
  public void onClosed(Ending why) {
    fail(() -> attempt.closed(why), () -> attempt.classifier().ofEnding(why));
  }

  @Override
  public T decode(Slice item) {
    try {
      return decoder.apply(item);
    } catch (WireException | IllegalStateException e) {
      receiver.cancel();
      throw exceptionOf(
          attempt.classifier().ofEnding(new Ending.Unreadable(String.valueOf(e.getMessage()))));
    }
  }

  @Override
  public void onBroken(String cause) {
    onClosed(new Ending.Unreadable(cause));
  }

  @Override
  public void onNoMemory() {
    onClosed(new Ending.Unreadable(NO_MEMORY));
  }

  @Override
  public void onSenderGone() {
    fail(() -> attempt.conclude(attempt.classifier()::silent), attempt.classifier()::silent);
  }

  @Override
  public void onOver() {
    over.complete(true);
    attempt.closeExchange();
  }

  private void whenOver(Runnable release) {
    Future<?> unused = over.thenRun(release);
  }

  private void fail(Runnable endAttempt, Supplier<Outcome<ItemSource<T>>> outcome) {
    receiver.fail(() -> exceptionOf(outcome.get()));
    if (!attemptIsDecided.getAndSet(true)) {
      endAttempt.run();
    }
  }

  private RuntimeException exceptionOf(Outcome<ItemSource<T>> outcome) {
    return outcome instanceof Outcome.Failed<?> failed
        ? failed.exception()
        : exceptionOf(
            attempt.classifier().ofEnding(new Ending.Unreadable("it is not a part of the stream")));
  }
}
