package dev.podrpc.internal.client;

import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.flow.ItemReceiver;
import dev.podrpc.internal.flow.ReceiveWindows;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.wire.Credit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The response of a call that has a stream, in either direction or in both. The attempt succeeds
 * when the call opens. A fault before that fails the attempt, and a later one ends the open call.
 *
 * @param <R> the call's result
 * @param <T> an item from the pod
 */
abstract class StreamResponse<R extends @Nullable Object, T extends @Nullable Object>
    implements Response, ItemReceiver.Owner<T>, Exchange.ItemInlet {
  final Attempt<R> attempt;
  final ItemReceiver<T> receiver;
  private final boolean mayStartSilent;
  private final @Nullable InputSender input;
  private final AtomicBoolean attemptIsDecided = new AtomicBoolean();
  private final CompletableFuture<Boolean> over = new CompletableFuture<>();

  /**
   * With {@code mayStartSilent} the call opens with the first frame, and otherwise the first item.
   */
  StreamResponse(Attempt<R> attempt, boolean mayStartSilent) {
    this.attempt = attempt;
    this.mayStartSilent = mayStartSilent;
    Attempt.Shared shared = attempt.shared();
    receiver =
        new ItemReceiver<>(
            this, this, shared.windows(), shared.resumeTimeout(), shared.scheduler());
    Invocation.Input sent = attempt.call().invocation().input;
    input = sent == null ? null : new InputSender(this, attempt, sent);
  }

  /** The outcome of the attempt that has opened the call. */
  abstract Outcome<R> opened();

  /** Ends the call, which may have opened. {@code outcome} may run the user's code. */
  abstract void end(Supplier<Outcome<R>> outcome);

  /** The pod has read all of the caller's stream that it will. This may be repeated. */
  void onInputRead() {}

  /** Ends the open call with an exception that arose on this side. */
  final void abort(Throwable thrown) {
    end(() -> new Outcome.Aborted<>(thrown));
  }

  /** Ends the open call because nobody waits for it. */
  void cancel() {
    receiver.cancel();
  }

  @Override
  public final @Nullable Failure reserve() {
    if (attempt.shared().windows().isFull()) {
      return new Failure.TooManyCalls(ReceiveWindows.NO_MEMORY);
    }
    Semaphore places = attempt.shared().streamPlaces();
    if (!places.tryAcquire()) {
      return new Failure.TooManyCalls("too many streams are open already (maxStreams)");
    }
    InputSender sender = input;
    whenOver(sender == null ? places::release : () -> sender.stop(places::release));
    return null;
  }

  @Override
  public final StreamTerms terms() {
    return new StreamTerms(
        receiver.credit(),
        mayStartSilent,
        !attempt.shared().resumeTimeout().isZero(),
        input == null ? null : attempt.call().invocation().timeout);
  }

  @Override
  public final void begin() {
    if (input != null) {
      input.start();
    }
  }

  @Override
  public final void discard() {
    receiver.cancel();
  }

  @Override
  public final void credit(Credit credit) {
    if (!over.isDone()) {
      attempt.exchange().credit(credit);
    }
  }

  @Override
  public final boolean isResumable() {
    return attempt.exchange().isResumable();
  }

  @Override
  public final void onRejoined() {
    receiver.onRejoined();
    if (input != null) {
      input.onRejoined();
    }
  }

  @Override
  public final void onCredit(Credit credit) {
    if (input != null) {
      input.onCredit(credit);
    }
    if (credit.isDone()) {
      onInputRead();
    }
  }

  @Override
  public void onFrame(Frame frame) {
    if (frame instanceof Frame.Message reply) {
      onReply(reply);
      return;
    }
    Frame.Items items = (Frame.Items) frame;
    if (input != null) {
      open(); // Whatever follows, the handler has started.
      if (items.isLast()) {
        input.stop();
      }
    }
    if (items.reply() != null && !items.items().isEmpty()) {
      // The items count first, and open the stream.
      onFrame(new Frame.Items(items.first(), items.items(), false, null));
      onFrame(
          new Frame.Items(items.first() + items.items().size(), List.of(), true, items.reply()));
    } else if (receiver.onItems(items) || mayStartSilent) {
      open();
    }
  }

  @Override
  public final void onClosed(Ending why) {
    if (why instanceof Ending.Unsendable refused && attemptIsDecided.get()) {
      abort(attempt.call().invocation().badItem(refused.cause(), null));
    } else {
      fail(() -> attempt.closed(why), () -> attempt.classifier().ofEnding(why));
    }
  }

  @Override
  public final void onBroken(String cause) {
    onClosed(new Ending.Unreadable(cause));
  }

  @Override
  public void onReply(Frame.Message reply) {
    fail(() -> attempt.replied(reply.bytes()), () -> attempt.classifier().ofMessage(reply.bytes()));
  }

  @Override
  public final void onSenderGone() {
    fail(() -> attempt.conclude(attempt.classifier()::silent), attempt.classifier()::silent);
  }

  @Override
  public final void onOver() {
    over.complete(true);
    attempt.closeExchange();
  }

  final void whenOver(Runnable release) {
    Future<?> unused = over.thenRun(release);
  }

  final boolean isAttemptDecided() {
    return attemptIsDecided.get();
  }

  private void open() {
    if (!attemptIsDecided.getAndSet(true)) {
      RequestLifetime parent = attempt.call().parent();
      if (parent != null) {
        whenOver(parent.onCancel(this::cancel));
      }
      attempt.opened(opened());
    }
  }

  private void fail(Runnable endAttempt, Supplier<Outcome<R>> outcome) {
    end(outcome);
    if (!attemptIsDecided.getAndSet(true)) {
      endAttempt.run();
    }
  }
}
