package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.flow.BlockingReader;
import dev.podrpc.internal.flow.ItemReceiver;
import dev.podrpc.internal.flow.ItemSource;
import dev.podrpc.internal.flow.ItemSubscription;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.WireException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The stream that a caller sends to a handler. If it breaks, the call ends first, and only then is
 * the handler told. So nothing that a handler makes of a part of its input reaches the caller.
 */
final class ArgumentStream implements ItemReceiver.Owner<Object>, Exchange.ItemInlet {
  private final ServerCall call;
  private final Scheduler scheduler;
  private final ItemReceiver<Object> receiver;
  private final AtomicBoolean hasSubscriber = new AtomicBoolean();
  private volatile boolean givesCredit;
  private volatile long lastReadAt;
  private volatile @Nullable Future<?> resultTimer;
  private volatile String whyCut = "the call has ended";

  ArgumentStream(ServerCall call, ServerCall.Shared shared) {
    this.call = call;
    scheduler = shared.scheduler();
    receiver =
        new ItemReceiver<>(
            this, this, shared.windows(), shared.options().streamResumeTimeout(), scheduler);
  }

  /** What the handler is passed. {@code threads} signal a subscriber. */
  Object argument(Executor threads) {
    if (call.method().descriptor().input() == MethodDescriptor.Input.STREAM) {
      return BlockingReader.of(receiver);
    }
    Flow.Publisher<Object> publisher =
        subscriber -> ItemSubscription.subscribe(subscriber, threads, this::take, () -> {});
    return publisher;
  }

  /** Asks the caller for items. */
  void open() {
    givesCredit = true;
    receiver.invite();
  }

  void onFrame(Frame.Items frame) {
    if (givesCredit) {
      receiver.onItems(frame);
    }
  }

  void onRejoined() {
    receiver.onRejoined();
  }

  /** Fails the handler's next read, unless it has read the whole stream. */
  void cut() {
    givesCredit = false;
    receiver.cancel(() -> new CancellationException("the input was cut short: " + whyCut));
    Future<?> timer = resultTimer;
    if (timer != null) {
      timer.cancel(false);
    }
  }

  /** A message of the stream could not be read. */
  void onUnreadable(String cause) {
    scheduler.inBackground(() -> badItem(cause));
  }

  @Override
  public void credit(Credit credit) {
    if (givesCredit) {
      call.exchange().credit(credit);
    }
  }

  @Override
  public boolean isResumable() {
    return call.exchange().isResumable();
  }

  @Override
  @SuppressWarnings("NullAway") // An item is null only if the handler's type allows that.
  public Object decode(Slice item) {
    lastReadAt = scheduler.now();
    try {
      return call.method().codec().readInput(item);
    } catch (WireException e) {
      badItem(e.getMessage());
      throw new CancellationException("the input was cut short: " + whyCut);
    } catch (Throwable thrown) { // Reading runs the user's deserializers.
      call.fail(thrown);
      throw thrown;
    }
  }

  @Override
  public void onReply(Frame.Message reply) {
    throw new IllegalArgumentException("a caller sends no reply");
  }

  @Override
  public void onBroken(String cause) {
    scheduler.inBackground(() -> end(ErrorReason.INPUT_LOST, cause));
  }

  @Override
  public void onSenderGone() {
    onBroken("the caller has stopped responding");
  }

  /** From now on a single result has a timeout, which each item that is still read restarts. */
  @Override
  public void onOver() {
    if (!call.method().descriptor().streams()) {
      lastReadAt = scheduler.now();
      awaitResult();
    }
  }

  private void awaitResult() {
    if (call.state() == ServerCall.State.ENDED) {
      return;
    }
    Duration timeout = requireNonNull(requireNonNull(call.exchange().streamTerms()).input());
    long dueAt = lastReadAt + timeout.toNanos();
    if (dueAt - scheduler.now() > 0) {
      resultTimer = scheduler.at(dueAt, this::awaitResult);
    } else {
      scheduler.inBackground(
          () ->
              end(
                  ErrorReason.RESULT_EXPIRED,
                  "no result within " + timeout.toMillis() + " ms of the end of the input"));
    }
  }

  private void badItem(String cause) {
    end(ErrorReason.BAD_ITEM, "an item of the caller's stream cannot be read: " + cause);
  }

  private void end(ErrorReason reason, String message) {
    call.end(
        null,
        () -> {
          whyCut = message;
          return call.answers().refusal(reason, message);
        });
  }

  private CompletableFuture<ItemSource<Object>> take() {
    if (hasSubscriber.getAndSet(true)) {
      throw new IllegalStateException("the caller's stream can have only one subscriber");
    }
    return CompletableFuture.completedFuture(receiver);
  }
}
