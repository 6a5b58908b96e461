package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.amqp.publish.PendingRequest;
import dev.podrpc.internal.amqp.publish.RequestPublisher;
import dev.podrpc.internal.amqp.publish.TransportEvent;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.targets.Target;
import dev.podrpc.internal.telemetry.Telemetry;
import io.micrometer.observation.Observation;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request that holds a permit. However it ends, it gives the breaker its verdict, frees its
 * place among the calls in flight, and reports its outcome exactly once. Apart from {@link
 * #onEvent}, its methods run as steps of the call.
 */
final class CallAttempt<R extends @Nullable Object> {
  private final CallRequest<R> request;
  private final Target target;
  private final Permit permit;
  private final RequestPublisher publisher;
  private final OutcomeClassifier classifier;
  private final CallExecutor executor;
  private final Consumer<Outcome<R>> listener;
  private Observation observation = Observation.NOOP;
  private @Nullable PendingRequest pending;
  private boolean ended;

  CallAttempt(
      CallRequest<R> request,
      Target target,
      Permit permit,
      RequestPublisher publisher,
      OutcomeClassifier classifier,
      CallExecutor executor,
      Consumer<Outcome<R>> listener) {
    this.request = request;
    this.target = target;
    this.permit = permit;
    this.publisher = publisher;
    this.classifier = classifier;
    this.executor = executor;
    this.listener = listener;
  }

  void observedBy(Observation started) {
    observation = started;
  }

  void sent(PendingRequest published) {
    pending = published;
  }

  /** Called by the connection, on one of its threads. */
  void onEvent(TransportEvent event) {
    permit.stopClock(); // The wait for the next step is not the target's doing.
    executor.execute(() -> conclude(event));
  }

  /** Ends the attempt because the call's deadline has come. */
  void expire() {
    publisher.expire(requireNonNull(pending));
  }

  void cancel(String why) {
    requireNonNull(pending).abandon();
    abort(
        new CancellationException(
            request.spec().name.full() + " on " + target.name() + ": " + why));
  }

  void abort(Throwable cause) {
    end(new Outcome.Aborted<>(cause));
  }

  void conclude(TransportEvent event) {
    if (!ended) {
      Outcome<R> outcome;
      try {
        outcome = classifier.classify(request, target.name(), permit, event);
      } catch (Throwable thrown) { // Reading a reply runs the user's deserializers.
        outcome = new Outcome.Aborted<>(thrown);
      }
      end(outcome);
    }
  }

  private void end(Outcome<R> outcome) {
    ended = true;
    Outcome<R> reported = outcome;
    try {
      target.leave();
      permit.settle(outcome.verdict());
      Telemetry.stop(observation, outcome.label(), exceptionOf(outcome));
    } catch (Throwable thrown) { // Observation handlers are the user's code too.
      reported = new Outcome.Aborted<>(thrown);
    }
    listener.accept(reported);
  }

  private static @Nullable Throwable exceptionOf(Outcome<?> outcome) {
    if (outcome instanceof Outcome.Failed<?> failed) {
      return failed.exception();
    }
    return outcome instanceof Outcome.Aborted<?> aborted ? aborted.cause() : null;
  }
}
