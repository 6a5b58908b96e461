package dev.podrpc.internal.client;

import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.flow.ItemReceiver;
import dev.podrpc.internal.flow.ItemSource;
import dev.podrpc.internal.flow.ReceiveWindows;
import dev.podrpc.internal.transport.Credit;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.WireException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The response of a call that returns a stream. The attempt succeeds with the first item or, if the
 * stream may start silent, with the first frame. A fault before that fails the attempt, and a later
 * one goes to the stream's reader.
 */
final class StreamResponse<T extends @Nullable Object>
    implements Response, ItemReceiver.Owner<T>, Exchange.ItemInlet {

  private final Attempt<ItemSource<T>> attempt;
  private final Function<Slice, T> decoder;
  private final boolean mayStartSilent;
  private final ItemReceiver<T> receiver;
  private final AtomicBoolean attemptIsDecided = new AtomicBoolean();
  private final CompletableFuture<Boolean> over = new CompletableFuture<>();

  StreamResponse(
      Attempt<ItemSource<T>> attempt, Function<Slice, T> decoder, boolean mayStartSilent) {
    this.attempt = attempt;
    this.decoder = decoder;
    this.mayStartSilent = mayStartSilent;
    Attempt.Shared shared = attempt.shared();
    receiver =
        new ItemReceiver<>(
            this, this, shared.windows(), shared.resumeTimeout(), shared.scheduler());
  }

  @Override
  public @Nullable Failure reserve() {
    if (attempt.shared().windows().isFull()) {
      return new Failure.TooManyCalls(ReceiveWindows.NO_MEMORY);
    }
    Semaphore places = attempt.shared().streamPlaces();
    if (!places.tryAcquire()) {
      return new Failure.TooManyCalls("too many streams are open already (maxStreams)");
    }
    whenOver(places::release);
    return null;
  }

  @Override
  public StreamTerms terms() {
    return new StreamTerms(
        receiver.credit(), mayStartSilent, !attempt.shared().resumeTimeout().isZero());
  }

  @Override
  public void credit(Credit credit) {
    attempt.exchange().credit(credit);
  }

  @Override
  public boolean isResumable() {
    return attempt.exchange().isResumable();
  }

  @Override
  public void onRejoined() {
    receiver.onRejoined();
  }

  @Override
  public void discard() {
    receiver.cancel();
  }

  @Override
  public void onFrame(Frame frame) {
    if (frame instanceof Frame.Message reply) {
      onError(reply);
      return;
    }
    Frame.Items items = (Frame.Items) frame;
    if (items.error() != null
        && !items.items().isEmpty()) { // The items count first, and open the stream.
      onFrame(new Frame.Items(items.first(), items.items(), false, null));
      onFrame(
          new Frame.Items(items.first() + items.items().size(), List.of(), true, items.error()));
    } else if ((receiver.onItems(items) || mayStartSilent) && !attemptIsDecided.getAndSet(true)) {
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
  public void onError(Frame.Message reply) {
    fail(() -> attempt.replied(reply.bytes()), () -> attempt.classifier().ofMessage(reply.bytes()));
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
