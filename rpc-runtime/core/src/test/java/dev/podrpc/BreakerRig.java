package dev.podrpc;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.breaker.Breaker;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Phase;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** One breaker on a fake clock. */
final class BreakerRig {
  final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - SECONDS.toNanos(20)); // Soon to wrap.
  final List<String> transitions = new CopyOnWriteArrayList<>();
  final Breaker breaker;

  BreakerRig(BreakerPolicy.Builder policy) {
    breaker =
        new Breaker(
            policy.build().rules(),
            nanos::get,
            (from, to, cause) -> transitions.add(to.label() + ": " + cause));
  }

  void advance(Duration time) {
    nanos.addAndGet(time.toNanos());
  }

  Permit permit(Purpose purpose) {
    return (Permit) breaker.admit(purpose);
  }

  Duration retryAfter() {
    return Duration.ofNanos(((Admission.Rejection) breaker.admit(Purpose.CALL)).retryAfter());
  }

  void calls(int count, Verdict verdict) {
    for (int i = 0; i < count; i++) {
      permit(Purpose.CALL).settle(verdict);
    }
  }

  void callTaking(Duration time) {
    Permit permit = permit(Purpose.CALL);
    advance(time);
    permit.settle(Verdict.SUCCESS);
  }

  void ping(Verdict verdict) {
    permit(Purpose.PING).settle(verdict);
  }

  Phase phase() {
    return breaker.phase();
  }
}
