package dev.podrpc.internal.client;

import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Slice;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The response of a call that sends a stream and has one result. The pod's own stream has no items.
 * It shows that the pod is alive, and it ends with the result.
 */
final class UploadResponse<R extends @Nullable Object> extends StreamResponse<R, Slice> {
  private static final String STREAM_FOR_RESULT =
      "the pod sent a stream where one result was due, so its version of the contract differs";

  private final CompletableFuture<Supplier<Outcome<R>>> ending = new CompletableFuture<>();
  private final CompletableFuture<Boolean> inputRead = new CompletableFuture<>();
  private final Function<Reply, R> reader;

  /** The call's tasks own it. */
  private CallStep.Running timer = CallStep.Running.NOTHING;

  UploadResponse(Attempt<R> attempt, Function<Reply, R> reader) {
    super(attempt, true);
    this.reader = reader;
  }

  @Override
  Outcome<R> opened() {
    return new Outcome.Opened<>(this::awaitResult);
  }

  @Override
  void end(Supplier<Outcome<R>> outcome) {
    if (ending.complete(outcome)) {
      receiver.cancel();
    }
  }

  @Override
  void cancel() {
    abort(new CancellationException(attempt.call().invocation() + ": cancelled"));
  }

  @Override
  void onInputRead() {
    inputRead.complete(true);
  }

  @Override
  public void onFrame(Frame frame) {
    if (frame instanceof Frame.Items items
        && (!items.items().isEmpty() || (items.isLast() && items.reply() == null))) {
      onBroken(STREAM_FOR_RESULT);
    } else {
      super.onFrame(frame);
    }
  }

  /** A reply that comes before the call has opened is not the handler's result. */
  @Override
  public void onReply(Frame.Message reply) {
    if (isAttemptDecided()) {
      end(() -> attempt.classifier().ofMessage(reply.bytes(), reader));
    } else {
      super.onReply(reply);
    }
  }

  @Override
  public Slice decode(Slice item) {
    return item;
  }

  private CallStep.Running awaitResult(Consumer<Outcome<R>> done) {
    CallExecutor executor = attempt.call().executor();
    Future<?> unused =
        ending.thenAccept(
            outcome ->
                executor.execute(
                    () -> {
                      timer.cancel();
                      done.accept(Outcome.of(outcome));
                    }));
    unused = inputRead.thenRun(() -> executor.execute(this::startTimer));
    return () -> {
      timer.cancel();
      cancel();
    };
  }

  private void startTimer() {
    if (!ending.isDone()) {
      ClientCall<R> call = attempt.call();
      long dueAt = attempt.shared().scheduler().now() + call.invocation().timeout.toNanos();
      timer = call.executor().schedule(dueAt, () -> end(attempt.classifier()::resultTimedOut));
    }
  }
}
