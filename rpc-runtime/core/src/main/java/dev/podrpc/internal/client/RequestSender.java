package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.targets.Target;
import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.transport.ClientTransport;
import dev.podrpc.internal.transport.Head;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The last step of every call, and the one way by which a request can leave the process. */
final class RequestSender {
  private final ClientTransport transport;
  private final Targets targets;
  private final Attempt.Shared shared;
  private final int maxCallsInFlight;

  RequestSender(
      ClientTransport transport, Targets targets, Attempt.Shared shared, int maxCallsInFlight) {
    this.transport = transport;
    this.targets = targets;
    this.shared = shared;
    this.maxCallsInFlight = maxCallsInFlight;
  }

  /** Asks the target's breaker for a permit and, if it gives one, sends the request. */
  <R extends @Nullable Object> CallStep.Running sendRequest(
      ClientCall<R> call, Invocation.Destination to, Consumer<Outcome<R>> done) {
    Invocation<R> invocation = call.invocation();
    Target target = targets.get(to.address().home(), to.breakerKey());
    Admission admission = target.admit(invocation.purpose());
    if (!(admission instanceof Permit permit)) {
      return refuse(call, target, new Failure.CircuitOpen((Admission.Rejection) admission), done);
    }
    if (!target.enter(maxCallsInFlight)) {
      permit.settle(Verdict.IGNORED);
      String detail = maxCallsInFlight + " calls are in flight already (maxCallsInFlight)";
      return refuse(call, target, new Failure.TooManyCalls(detail), done);
    }
    Attempt<R> attempt = new Attempt<>(shared, call, to, target, permit, done);
    try {
      Head head = attempt.prepare();
      if (head != null) {
        // The request is encoded only now that there is a permit, to keep rejections cheap.
        attempt.start(transport.open(permit, to.address(), head, call.encode()));
      }
    } catch (Throwable thrown) { // Encoding runs the user's serializers.
      attempt.abort(thrown);
    }
    return attempt;
  }

  private <R extends @Nullable Object> CallStep.Running refuse(
      ClientCall<R> call, Target target, Failure why, Consumer<Outcome<R>> done) {
    done.accept(
        OutcomeClassifier.notSent(shared.exceptions(), call.invocation(), target.name(), why));
    return CallStep.Running.NOTHING;
  }
}
