package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.flow.ItemSender;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.wire.Slice;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Tells a {@link ServerCall} what becomes of the stream that goes to its caller. For a call that
 * takes a stream and has one result, that stream has no items, and ends with the result.
 */
record ResultStream(ServerCall call, ServerCall.Shared shared)
    implements ItemSender.Owner<@Nullable Object> {
  private static final Duration ANNOUNCE_AFTER = Duration.ofMillis(20);

  /** {@code threads} run a task in the request's context. */
  ItemSender<?> newSender(Executor threads) {
    return new ItemSender<>(
        new ItemSender.Wiring<@Nullable Object>(
            this,
            call.exchange(),
            terms().credit(),
            shared.options().streamResumeTimeout(),
            shared.scheduler(),
            shared.memory().unwritten(),
            threads));
  }

  /** Starts a sender, once the call is streaming. */
  void begin(ItemSender<?> sender) {
    MethodDescriptor method = call.method().descriptor();
    boolean isSilent = terms().mayStartSilent() || method.mayStartSilent() || method.takesStream();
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
      Slice encoded = call.answers().format().item(call.method().codec().itemData(item));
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
