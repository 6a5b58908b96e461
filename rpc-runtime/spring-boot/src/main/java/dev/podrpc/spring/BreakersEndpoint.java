package dev.podrpc.spring;

import dev.podrpc.RpcRuntime;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Shows the state of each target's breaker, spelt as in the metrics. It can change none. */
@Endpoint(id = "breakers")
final class BreakersEndpoint {
  private final RpcRuntime runtime;

  BreakersEndpoint(RpcRuntime runtime) {
    this.runtime = runtime;
  }

  @ReadOperation
  public Map<String, String> breakers() {
    Map<String, String> states = new TreeMap<>();
    runtime
        .health()
        .breakers()
        .forEach(
            (target, state) ->
                states.put(target, state.name().toLowerCase(Locale.ROOT).replace('_', '-')));
    return states;
  }
}
