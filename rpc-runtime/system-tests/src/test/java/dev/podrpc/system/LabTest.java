package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;
import static org.awaitility.Awaitility.await;

import dev.podrpc.BreakerPolicy;
import dev.podrpc.BreakerState;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.FakeClock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the tests of {@link Lab} share: a rig, a fake clock, meters, and short ways to set up. */
abstract class LabTest {
  static final String ON_RABBITMQ = "dev.podrpc.rig.Rig#isRabbitMq";
  static final Duration SHORT = Duration.ofMillis(100);
  static final Duration LONG = Duration.ofSeconds(30);
  static final Duration COOLDOWN = Duration.ofSeconds(30);
  static final Executor NEW_THREAD = task -> new Thread(task).start();
  static final String OK = "{\"status_code\":200,\"data\":\"ok\"}";

  @RegisterExtension final Rig rig = newRig();
  final FakeClock clock = new FakeClock();
  final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  final Gate gate = new Gate();

  Rig newRig() {
    return new Rig();
  }

  @AfterEach
  void releaseHandlers() {
    gate.close();
  }

  static ConditionFactory eventually() {
    return await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10)).atMost(LONG);
  }

  /** A connected caller, on the fake clock and the test's meters. */
  RpcRuntime caller() {
    return caller(options -> options);
  }

  RpcRuntime caller(UnaryOperator<RpcRuntime.Builder> options) {
    RpcRuntime caller =
        rig.runtime(
            "lab-caller",
            builder -> options.apply(builder.breakerClock(clock).meterRegistry(meters)));
    eventually().until(() -> caller.health().ready());
    return caller;
  }

  LabClient client() {
    return new LabClient(caller());
  }

  Pod pod(String hostId) {
    return pod(hostId, gate::holdSome);
  }

  Pod pod(String hostId, UnaryOperator<String> behaviour) {
    return pod(hostId, behaviour, options -> options);
  }

  Pod pod(
      String hostId, UnaryOperator<String> behaviour, UnaryOperator<RpcRuntime.Builder> options) {
    RpcRuntime runtime =
        rig.runtime("lab", builder -> options.apply(builder.hostId(hostId).meterRegistry(meters)));
    LabService service = new LabService(behaviour);
    return new Pod(runtime, rig.serve(runtime, LabServer.bind(service)), service.runs);
  }

  static BreakerState state(RpcRuntime caller, String target) {
    return caller.health().breakers().get(target);
  }

  double count(String counter, String... tags) {
    return meters.find(counter).tags(tags).counters().stream().mapToDouble(Counter::count).sum();
  }

  /** Makes a call that must fail with {@code type}, so many times. */
  static void fails(int times, Class<? extends Throwable> type, Runnable call) {
    for (int i = 0; i < times; i++) {
      assertThatThrownBy(call::run).isInstanceOf(type);
    }
  }

  /**
   * Makes a call until it has timed out. A short timeout can pass before the request is written,
   * and that is reported as the broker's fault, so such a call is made again.
   */
  static void timesOut(Runnable call) {
    eventually()
        .ignoreExceptionsMatching(
            e -> e instanceof BrokerUnavailableException down && !down.mayHaveRun())
        .until(
            () -> {
              try {
                call.run();
              } catch (RpcTimeoutException expected) {
                return true;
              }
              return fail("the call did not time out");
            });
  }

  /**
   * Has a call time out until a breaker opens, and checks that this took at least five timeouts. It
   * takes more if this process stalls, since a timeout is then rightly not counted.
   */
  void timesOutUntilOpen(Runnable call) {
    int timeouts = 0;
    for (; openings() == 0 && timeouts < 10; timeouts++) {
      timesOut(call);
    }
    assertThat(openings()).isOne();
    assertThat(timeouts).isGreaterThanOrEqualTo(5);
  }

  /**
   * What a call throws that a full pod refuses. A pod holds such a call until its last 100 ms, so a
   * stall of that length turns the refusal into a timeout. The call is then made again.
   */
  static Throwable refusalOf(Supplier<?> call) {
    Throwable thrown = catchThrowable(call::get);
    for (int i = 0; i < 2 && thrown instanceof RpcTimeoutException; i++) {
      thrown = catchThrowable(call::get);
    }
    return thrown;
  }

  /** A caller for tests that call a dead target many times, and must not open its breaker. */
  RpcRuntime pollingCaller() {
    return caller(
        options -> options.breaker(BreakerPolicy.builder().consecutiveFailures(1000).build()));
  }

  static Throwable failureOf(CompletableFuture<?> future) {
    return catchThrowable(() -> future.get(LONG.toSeconds(), SECONDS)).getCause();
  }

  /** A handler that takes a while, as real work does. */
  static UnaryOperator<String> taking(Duration time) {
    return text -> {
      try {
        Thread.sleep(time.toMillis());
        return text;
      } catch (InterruptedException e) {
        throw new CancellationException("interrupted");
      }
    };
  }

  /** The envelope of a call of {@link Lab#work}, as a peer sends it. */
  static byte[] work(String text) {
    return "{\"uri\":\"/v1/work\",\"method\":\"POST\",\"data\":{\"text\":\"%s\"}}"
        .formatted(text)
        .getBytes(UTF_8);
  }

  /** The envelope of a call of {@link Lab#echo}, which is idempotent. */
  static byte[] echo(String text) {
    return "{\"uri\":\"/v1/echo?text=%s\",\"method\":\"GET\"}".formatted(text).getBytes(UTF_8);
  }

  /** How many times the breaker of any target has opened. */
  double openings() {
    return count("lab_caller.circuitbreaker.state.transitions", "to", "open");
  }

  static <T> List<T> many(int count, IntFunction<T> make) {
    return IntStream.range(0, count).mapToObj(make).toList();
  }

  static <T> CompletableFuture<T> inBackground(Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, NEW_THREAD);
  }

  record Pod(RpcRuntime runtime, RpcServer server, List<String> runs) {}
}
