package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.flow.ItemSender;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.wire.Slice;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a {@link ServerCall} what becomes of the stream that its handler has returned. */
record ResultStream(ServerCall call, ServerCall.Shared shared)
    implements ItemSender.Owner<@Nullable Object> {
  private static final Duration ANNOUNCE_AFTER = Duration.ofMillis(20);

  /**
   * Returns null if the result is no stream. Interceptors can replace a result with anything, so
   * its type is not known until here. {@code inContext} runs a task in the request's context.
   */
  @Nullable ItemSender<?> senderOf(@Nullable Object result, Executor inContext) {
    ItemSender.Wiring<@Nullable Object> wiring =
        new ItemSender.Wiring<>(
            this,
            call.exchange(),
            terms().credit(),
            shared.options().streamResumeTimeout(),
            shared.scheduler(),
            shared.memory().unwritten(),
            task -> shared.streamThreads().execute(() -> inContext.execute(task)));
    if (result instanceof Stream<?> stream) {
      return ItemSender.of(stream, wiring);
    }
    return result instanceof Flow.Publisher<?> publisher ? ItemSender.of(publisher, wiring) : null;
  }

  /** Starts a sender, once the call is streaming. */
  void begin(ItemSender<?> sender) {
    boolean isSilent = terms().mayStartSilent() || call.method().descriptor().mayStartSilent();
    if (isSilent && call.lifetime().clearDeadline()) {
      call.onProgress();
    }
    sender.start(isSilent ? Duration.ZERO : ANNOUNCE_AFTER);
  }

  boolean mayResume() {
    return terms().mayResume() && !shared.options().streamResumeTimeout().isZero();
  }

  /** The deadline is only for the first item. */
  @Override
  public @Nullable Slice encode(@Nullable Object item) {
    try {
      Slice encoded = shared.answers().format().item(call.method().codec().itemData(item));
      if (call.lifetime().clearDeadline()) {
        call.onProgress();
        return encoded;
      }
      call.expireStream();
    } catch (Throwable thrown) { // Encoding runs the user's serializers.
      call.end(null, () -> call.answers().notSendable(thrown));
    }
    return null;
  }

  /**
   * A source may end early because its context is cancelled, which must not look like a whole
   * stream.
   */
  @Override
  public void onSourceEnded(@Nullable Throwable failure) {
    call.onProgress();
    call.lifetime().answered();
    if (failure != null) {
      call.fail(failure);
    } else {
      call.expireStream();
      call.end(null, () -> Answer.DONE);
    }
  }

  @Override
  public void onSourceStopped() {
    call.onWorkStopped();
  }

  @Override
  public void onReceiverGone() {
    call.drop();
  }

  @Override
  public void onOver() {
    call.closeExchange();
  }

  private StreamTerms terms() {
    return requireNonNull(call.exchange().streamTerms());
  }
}
