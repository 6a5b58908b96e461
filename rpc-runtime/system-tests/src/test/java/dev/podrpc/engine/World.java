package dev.podrpc.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.Internals;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.internal.thread.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runtimes that share a fake clock and a broker in memory. */
final class World implements AfterEachCallback {
  final FakeScheduler clock;
  final MemoryBroker broker;
  private final List<RpcRuntime> runtimes = new ArrayList<>();

  record Pod(RpcRuntime runtime, RpcServer server, JobService jobs) {}

  World() {
    this(new FakeScheduler());
  }

  World(FakeScheduler clock) {
    this.clock = clock;
    broker = new MemoryBroker(clock);
  }

  RpcRuntime runtime(UnaryOperator<RpcRuntime.Builder> options) {
    RpcRuntime runtime =
        Internals.build(
            options.apply(RpcRuntime.builder("jobs").breakerClock(clock::now)), clock, broker);
    runtimes.add(runtime);
    return runtime;
  }

  JobsClient client() {
    return new JobsClient(runtime(options -> options));
  }

  Pod pod() {
    return pod(options -> options);
  }

  Pod pod(UnaryOperator<RpcRuntime.Builder> options) {
    RpcRuntime runtime = runtime(options);
    JobService jobs = new JobService();
    return new Pod(runtime, runtime.serve(JobsServer.bind(jobs)), jobs);
  }

  /** The failure of a call, which must have ended. */
  static Throwable failureOf(CompletableFuture<?> call) {
    assertThat(call).isCompletedExceptionally();
    return Futures.unwrap(call.handle((value, failure) -> failure).join());
  }

  void checkNothingIsHeld() {
    clock.runAll();
    assertThat(runtimes).map(Internals::held).allMatch(Map::isEmpty);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    runtimes.forEach(RpcRuntime::close);
    checkNothingIsHeld();
  }
}
