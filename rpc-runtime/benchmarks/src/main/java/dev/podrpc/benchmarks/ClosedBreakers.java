package dev.podrpc.benchmarks;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.breaker.Breaker;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Rules;
import dev.podrpc.internal.breaker.Verdict;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** A permit and its success, from two threads on one closed breaker with its default rules. */
@State(Scope.Benchmark)
@Threads(2)
public class ClosedBreakers {
  private static final long COOLDOWN = SECONDS.toNanos(30);

  private final Breaker podrpc =
      new Breaker(
          new Rules(5, null, Long.MAX_VALUE, null, status -> false, COOLDOWN, 1, COOLDOWN, 1, 0),
          System::nanoTime,
          (from, to, cause) -> {});
  private final CircuitBreaker resilience4j = CircuitBreaker.ofDefaults("bench");
  private final dev.failsafe.CircuitBreaker<Object> failsafe =
      dev.failsafe.CircuitBreaker.ofDefaults();

  /** The permit is returned so that it is really allocated, as it is in a call. */
  @Benchmark
  public Admission podrpc() {
    Permit permit = (Permit) podrpc.admit(Purpose.CALL);
    permit.settle(Verdict.SUCCESS);
    return permit;
  }

  @Benchmark
  public boolean resilience4j() {
    boolean permitted = resilience4j.tryAcquirePermission();
    resilience4j.onSuccess(1, NANOSECONDS);
    return permitted;
  }

  @Benchmark
  public boolean failsafe() {
    boolean permitted = failsafe.tryAcquirePermit();
    failsafe.recordSuccess();
    return permitted;
  }
}
