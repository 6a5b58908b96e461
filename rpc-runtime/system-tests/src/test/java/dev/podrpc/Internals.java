package dev.podrpc;

import dev.podrpc.internal.breaker.Breaker;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Transport;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lets the tests reach what the root package keeps to itself. */
public final class Internals {
  private Internals() {}

  public static RpcRuntime build(
      RpcRuntime.Builder options, Scheduler scheduler, Transport transport) {
    return options.build(scheduler, format -> transport);
  }

  /** The limited things of which a runtime holds some. */
  public static Map<String, Long> held(RpcRuntime runtime) {
    Map<String, Long> held = new TreeMap<>(runtime.holdings());
    held.values().removeIf(count -> count == 0);
    return held;
  }

  public static List<String> queuesInUse(RpcRuntime runtime) {
    return runtime.queuesInUse();
  }

  public static Permit newPermit() {
    Breaker breaker =
        new Breaker(BreakerPolicy.builder().build().rules(), () -> 0, (from, to, cause) -> {});
    return (Permit) breaker.admit(Purpose.CALL);
  }
}
