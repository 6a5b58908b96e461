package dev.podrpc.benchmarks;

import dev.podrpc.BreakerPolicy;
import dev.podrpc.CircuitOpenException;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A call that an open breaker rejects, thrown and caught. */
@State(Scope.Benchmark)
public class Rejections {
  private final CircuitBreaker withTraces = open(true);
  private final CircuitBreaker withoutTraces = open(false);
  private final Podrpc podrpc =
      new Podrpc(Main.uri(), BreakerPolicy.builder().cooldown(Duration.ofHours(1)));

  /** Opens podrpc's breaker with real failures. */
  public Rejections() {
    for (int i = 0; i < 5; i++) {
      podrpc.callDeadPod("10.0.0.1");
    }
  }

  @TearDown
  public void close() {
    podrpc.close();
  }

  @Benchmark
  public Object podrpc() {
    try {
      return podrpc.client.echoOn("10.0.0.1", Contender.NOTE);
    } catch (CircuitOpenException e) {
      return e;
    }
  }

  @Benchmark
  public Object resilience4j() {
    return call(withTraces);
  }

  @Benchmark
  public Object resilience4jWithoutStackTraces() {
    return call(withoutTraces);
  }

  private static Object call(CircuitBreaker breaker) {
    try {
      return breaker.executeSupplier(() -> Contender.NOTE);
    } catch (CallNotPermittedException e) {
      return e;
    }
  }

  private static CircuitBreaker open(boolean stackTraces) {
    CircuitBreaker breaker =
        CircuitBreaker.of(
            "bench",
            CircuitBreakerConfig.custom()
                .writableStackTraceEnabled(stackTraces)
                .waitDurationInOpenState(Duration.ofHours(1))
                .build());
    breaker.transitionToOpenState();
    return breaker;
  }
}
