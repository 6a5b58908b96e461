package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.podrpc.internal.contract.KeyRoute;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Finds the owner of one call's session key. An owner that is away does not answer, and a question
 * that waits for it is lost if its lease ends or moves. So the question is repeated. The first
 * stays open too, in case the answer is only slow.
 */
final class OwnerLookup implements CallStep.Running {
  private static final long REPEAT_NANOS = MILLISECONDS.toNanos(250);

  private final RequestSender sender;
  private final Attempt.Shared shared;
  private final ClientCall<?> call;
  private final KeyRoute route;
  private final Consumer<Outcome<String>> done;
  private CallStep.Running first = NOTHING;
  private CallStep.Running latest = NOTHING;
  private CallStep.Running timer = NOTHING;
  private boolean ended;

  OwnerLookup(
      RequestSender sender,
      Attempt.Shared shared,
      ClientCall<?> call,
      KeyRoute route,
      Consumer<Outcome<String>> done) {
    this.sender = sender;
    this.shared = shared;
    this.call = call;
    this.route = route;
    this.done = done;
  }

  void start() {
    first = ask();
  }

  @Override
  public void cancel() {
    ended = true;
    timer.cancel();
    first.cancel();
    latest.cancel();
  }

  private CallStep.Running ask() {
    long now = shared.scheduler().now();
    try {
      Invocation<String> question =
          BuiltInCalls.findOwner(route, Duration.ofNanos(call.deadline() - now), shared.format());
      CallStep.Running asking = sender.sendRequest(call.errand(question), question.to, this::end);
      if (!ended) {
        timer = call.executor().schedule(now + REPEAT_NANOS, this::askAgain);
      }
      return asking;
    } catch (Throwable thrown) { // Meters are registered in the user's registry, which may throw.
      end(new Outcome.Aborted<>(thrown));
      return NOTHING;
    }
  }

  private void askAgain() {
    if (!ended && call.hasTimeLeft()) {
      latest.cancel();
      latest = ask();
    }
  }

  private void end(Outcome<String> outcome) {
    if (!ended) {
      cancel();
      done.accept(outcome);
    }
  }
}
