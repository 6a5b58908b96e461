package dev.podrpc.internal.client;

import dev.podrpc.internal.flow.ItemSender;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.WireFormat;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends the stream of one attempt, from the moment that the attempt has opened its call. */
final class InputSender implements ItemSender.Owner<@Nullable Object>, Exchange.ItemOutlet {
  private static final Duration FIRST_FRAME_WITHIN = Duration.ofSeconds(1);

  private final StreamResponse<?, ?> response;
  private final Attempt<?> attempt;
  private final Invocation.Input input;
  private final WireFormat format;
  private final ItemSender<@Nullable Object> sender;
  private final CompletableFuture<Boolean> sourceStopped = new CompletableFuture<>();
  private volatile boolean isReading;

  InputSender(StreamResponse<?, ?> response, Attempt<?> attempt, Invocation.Input input) {
    this.response = response;
    this.attempt = attempt;
    this.input = input;
    Attempt.Shared shared = attempt.shared();
    format = shared.format().in(attempt.call().invocation().method.encoding());
    sender =
        new ItemSender<>(
            new ItemSender.Wiring<@Nullable Object>(
                this,
                this,
                new Credit(0, 0),
                shared.resumeTimeout(),
                shared.scheduler(),
                shared.inputMemory(),
                task -> shared.inputThreads().execute(() -> input.inContext().execute(task))));
  }

  void start() {
    Object source = input.source().take();
    if (source == null) {
      response.abort(
          new IllegalStateException(
              attempt.call().invocation() + ": its Stream argument has been used already"));
      return;
    }
    isReading = true;
    sender.start(FIRST_FRAME_WITHIN);
    if (!sender.read(source)) {
      onSourceStopped();
    }
  }

  void onCredit(Credit credit) {
    if (credit.isDone()) {
      stop();
    } else {
      sender.onCredit(credit);
    }
  }

  void onRejoined() {
    sender.onRejoined();
  }

  /** Releases the source, and sends nothing more. */
  void stop() {
    sender.abort();
  }

  /** As {@link #stop()}. {@code then} runs once the source no longer keeps a thread. */
  void stop(Runnable then) {
    stop();
    if (!isReading) {
      onSourceStopped();
    }
    Future<?> unused = sourceStopped.thenRun(then);
  }

  @Override
  public void sendWhenReady(Supplier<Frame.@Nullable Items> frame) {
    attempt.exchange().sendWhenReady(frame);
  }

  @Override
  public boolean isOrphaned() {
    return attempt.exchange().isOrphaned();
  }

  @Override
  public boolean isResumable() {
    return attempt.exchange().isResumable();
  }

  @Override
  public @Nullable Slice encode(@Nullable Object item) {
    try {
      return format.item(input.encoder().apply(format, item));
    } catch (IllegalArgumentException e) {
      response.abort(attempt.call().invocation().badItem(String.valueOf(e.getMessage()), e));
    } catch (Throwable thrown) { // Encoding runs the user's serializers.
      response.abort(thrown);
    }
    sender.abort(); // Even if another thread is ending the call, no later item may follow.
    return null;
  }

  /** A source that failed ends the whole call, so that the pod is never told of an end. */
  @Override
  public void onSourceEnded(@Nullable Throwable failure) {
    onSourceStopped();

    if (sender.isAborted()) {
      return; // The pod has stopped reading, and that is why the source has ended.
    }
    if (failure != null) {
      response.abort(failure);
    } else if (attempt.call().isParentCancelled()) {
      response.cancel(); // That may be why the source has ended.
    } else {
      sender.finish(null);
    }
  }

  @Override
  public void onSourceStopped() {
    sourceStopped.complete(true);
  }

  @Override
  public void onReceiverGone() {
    response.onSenderGone();
  }

  @Override
  public void onOver() {}
}
