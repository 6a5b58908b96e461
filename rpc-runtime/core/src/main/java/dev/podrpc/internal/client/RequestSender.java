package dev.podrpc.internal.client;

import dev.podrpc.internal.amqp.publish.OutboundRequest;
import dev.podrpc.internal.amqp.publish.TransportEvent;
import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.targets.Target;
import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.wire.Envelopes;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds {@link #sendRequest}, the one way by which a request of any kind can leave the process. */
final class RequestSender {
  private final ClientOptions options;
  private final Targets targets;
  private final CallAttempt.Factory calls;
  private final CallAttempt.Factory delays;
  private final Envelopes envelopes;
  private final OutcomeClassifier classifier;
  private final ClientMetrics metrics;

  RequestSender(
      ClientOptions options,
      Targets targets,
      CallAttempt.Factory calls,
      CallAttempt.Factory delays,
      Envelopes envelopes,
      OutcomeClassifier classifier,
      ClientMetrics metrics) {
    this.options = options;
    this.targets = targets;
    this.calls = calls;
    this.delays = delays;
    this.envelopes = envelopes;
    this.classifier = classifier;
    this.metrics = metrics;
  }

  /**
   * Asks the target's breaker for a permit and, if it gives one, publishes the request.
   *
   * @param listener is given the outcome exactly once, perhaps before this returns
   * @return the attempt, or null if it has ended already
   */
  <R extends @Nullable Object> @Nullable CallAttempt<R> sendRequest(
      CallRequest<R> request, CallExecutor executor, Consumer<Outcome<R>> listener) {
    CallSpec<R> spec = request.spec();
    Target target = targets.get(spec.queue, spec.breakerKey());
    Admission admission = target.admit(spec.purpose);
    if (!(admission instanceof Permit permit)) {
      Failure open = new Failure.CircuitOpen((Admission.Rejection) admission);
      listener.accept(classifier.notSent(spec, target.name(), open));
      return null;
    }
    if (!target.enter(options.maxCallsInFlight())) {
      permit.settle(Verdict.IGNORED);
      Failure full =
          new Failure.TooManyCalls(
              options.maxCallsInFlight() + " calls are in flight already (maxCallsInFlight)");
      listener.accept(classifier.notSent(spec, target.name(), full));
      return null;
    }
    CallAttempt.Factory attempts = spec.purpose == Purpose.DELAYED ? delays : calls;
    CallAttempt<R> attempt = attempts.create(request, target, permit, executor, listener);
    if (request.timeoutNanos() <= 0) {
      attempt.conclude(TransportEvent.Plain.TIMED_OUT, request.deadline());
      return null;
    }
    try {
      Map<String, String> headers = new HashMap<>();
      Failure refusal = attempt.prepare(headers);
      if (refusal != null) {
        attempt.refuse(refusal);
        return null;
      }
      attempt.observedBy(metrics.startAttempt(spec.name, target.name(), headers));
      OutboundRequest content = request.encode(envelopes, options.serviceName(), headers);
      attempt.sent(attempts.publisher().send(permit, content, attempt.listener()));
      return attempt;
    } catch (Throwable thrown) { // Encoding runs the user's serializers.
      attempt.abort(thrown);
      return null;
    }
  }

  void countCancellation(MethodName name) {
    metrics.count("podrpc.client.cancellations", name);
  }
}
