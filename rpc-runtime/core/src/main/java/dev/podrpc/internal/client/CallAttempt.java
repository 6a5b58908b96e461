package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.amqp.publish.PendingRequest;
import dev.podrpc.internal.amqp.publish.RequestPublisher;
import dev.podrpc.internal.amqp.publish.TransportEvent;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.targets.Target;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.thread.ByteBudget;
import io.micrometer.observation.Observation;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request that holds a permit. However it ends, it gives the breaker its verdict, frees its
 * place among the calls in flight, and reports its outcome exactly once. Apart from {@link
 * #onEvent}, its methods run as steps of the call.
 */
final class CallAttempt<R extends @Nullable Object> {
  private static final int ENDED = -1;

  /** What the attempts that go through one publisher share. */
  record Factory(
      RequestPublisher publisher,
      OutcomeClassifier classifier,
      TimeoutJudge timeouts,
      ByteBudget buffer,
      Conversation.Shared conversations) {
    <R extends @Nullable Object> CallAttempt<R> create(
        CallRequest<R> request,
        Target target,
        Permit permit,
        CallExecutor executor,
        Consumer<Outcome<R>> listener) {
      return new CallAttempt<>(this, request, target, permit, executor, listener);
    }
  }

  private final Factory shared;
  private final CallRequest<R> request;
  private final Target target;
  private final Permit permit;
  private final CallExecutor executor;
  private final Consumer<Outcome<R>> listener;
  private final long startedAt = System.nanoTime();

  /** The size of a reply that waits for its step, or {@link #ENDED}. */
  private final AtomicInteger replyBytes = new AtomicInteger();

  private Observation observation = Observation.NOOP;
  private @Nullable PendingRequest pending;
  private @Nullable Conversation conversation;
  private TimeoutJudge.@Nullable Case timeout;

  private CallAttempt(
      Factory shared,
      CallRequest<R> request,
      Target target,
      Permit permit,
      CallExecutor executor,
      Consumer<Outcome<R>> listener) {
    this.shared = shared;
    this.request = request;
    this.target = target;
    this.permit = permit;
    this.executor = executor;
    this.listener = listener;
  }

  /**
   * Sets up for many replies, if the request gets them. Returns why it must not be sent, or null if
   * it may be.
   */
  @Nullable Failure prepare(Map<String, String> headers) {
    conversation =
        request
            .spec()
            .conversation(
                () ->
                    new Conversation.Wiring(shared.conversations(), this::onEvent, this::explain));
    return conversation == null ? null : conversation.prepare(headers);
  }

  /** What the connection is to tell about the request. */
  PendingRequest.Listener listener() {
    return conversation != null ? conversation : this::onEvent;
  }

  void refuse(Failure why) {
    end(shared.classifier().notSent(request.spec(), target.name(), why));
  }

  void observedBy(Observation started) {
    observation = started;
  }

  void sent(PendingRequest published) {
    pending = published;
  }

  /** Called by the connection, on one of its threads. */
  private void onEvent(PendingRequest sent, TransportEvent event) {
    // Times are taken here, since the wait for the next step is not the target's doing.
    permit.stopClock();
    long now = System.nanoTime();
    if ((event instanceof TransportEvent.Replied || event == TransportEvent.Plain.STARTED)
        && request.deadline() - now > 0) {
      permit.answered(sent.order());
    }
    if (event instanceof TransportEvent.Replied replied) {
      request.spec().allowPacking(replied.isQuick());
      if (replyBytes.compareAndSet(0, replied.message().length)) {
        shared.buffer().acquire(replied.message().length);
      }
    }
    executor.execute(() -> conclude(event, now));
  }

  /** Ends the attempt because the call's deadline has come. */
  void expire() {
    if (timeout != null) {
      return;
    }
    PendingRequest sent = requireNonNull(pending);
    timeout = shared.timeouts().open(request, sent, permit, startedAt);
    shared.publisher().expire(sent);
  }

  /** Ends the attempt because its answer is no longer wanted, and tells the pod. */
  void cancel() {
    if (conversation == null) {
      shared.publisher().signals().cancel(requireNonNull(pending));
    }
    abort(new CancellationException("the answer is no longer wanted"));
  }

  boolean hasEnded() {
    return replyBytes.get() == ENDED;
  }

  void abort(Throwable cause) {
    end(new Outcome.Aborted<>(cause));
  }

  /** Ends the attempt with an event that happened at a {@link System#nanoTime} instant. */
  void conclude(TransportEvent event, long at) {
    if (hasEnded()) {
      return;
    }
    Outcome<R> outcome;
    try {
      outcome =
          event == TransportEvent.Plain.STARTED
              ? started()
              : shared.classifier().classify(request, target.name(), permit, event);
    } catch (Throwable thrown) { // Reading a reply runs the user's deserializers.
      outcome = new Outcome.Aborted<>(thrown);
    }
    if (outcome instanceof Outcome.Succeeded<R> && event instanceof TransportEvent.Replied) {
      request.spec().typicalDuration().record(at - startedAt);
    }
    end(outcome);
  }

  @SuppressWarnings("unchecked") // The spec has made the conversation.
  private Outcome<R> started() {
    return new Outcome.Succeeded<>(
        (R) requireNonNull(conversation).result(), Verdict.SUCCESS, "success");
  }

  private RuntimeException explain(TransportEvent event) {
    Outcome<R> outcome = shared.classifier().classify(request, target.name(), permit, event);
    return outcome instanceof Outcome.Failed<R> failed
        ? failed.exception()
        : explain(new TransportEvent.Unreadable("it is not a part of the stream"));
  }

  private void end(Outcome<R> outcome) {
    if (conversation != null && !(outcome instanceof Outcome.Succeeded<R>)) {
      conversation.close(pending);
    }
    shared.buffer().release(replyBytes.getAndSet(ENDED));
    Outcome<R> reported = outcome;
    try {
      target.leave();
      settlePermit(outcome);
      Telemetry.stop(observation, outcome.label(), exceptionOf(outcome));
    } catch (Throwable thrown) { // Observation handlers are the user's code too.
      reported = new Outcome.Aborted<>(thrown);
      if (conversation != null) {
        conversation.close(pending);
      }
    }
    listener.accept(reported);
  }

  private void settlePermit(Outcome<R> outcome) {
    if (pending != null
        && outcome instanceof Outcome.Failed<R> failed
        && failed.failure() instanceof Failure.Timeout) {
      // The next calls go singly, so each of their timeouts counts.
      request.spec().allowPacking(false);
      (timeout != null ? timeout : shared.timeouts().open(request, pending, permit, startedAt))
          .decide();
      return;
    }
    if (timeout != null) {
      timeout.dismiss();
    }
    permit.settle(outcome.verdict());
  }

  private static @Nullable Throwable exceptionOf(Outcome<?> outcome) {
    if (outcome instanceof Outcome.Failed<?> failed) {
      return failed.exception();
    }
    return outcome instanceof Outcome.Aborted<?> aborted ? aborted.cause() : null;
  }
}
