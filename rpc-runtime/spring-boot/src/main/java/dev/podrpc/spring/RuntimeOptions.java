package dev.podrpc.spring;

import static dev.podrpc.spring.Options.ifSet;
import static dev.podrpc.spring.Options.required;

import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRuntime;

/** Hands the {@code podrpc.*} options to a runtime's builder. */
final class RuntimeOptions {
  private RuntimeOptions() {}

  static void apply(PodRpcProperties given, RpcRuntime.Builder builder) {
    Options.copy(given, builder, "podrpc.");
    ifSet(given.breaker(), rules -> builder.breaker(rules.toPolicy("podrpc.breaker")));
    given.targets().forEach((name, target) -> apply("podrpc.targets." + name, target, builder));
    given.methods().forEach((name, method) -> apply("podrpc.methods." + name, method, builder));
    given.criticalTargets().forEach(builder::criticalTarget);
  }

  private static void apply(
      String path, PodRpcProperties.Methods methods, RpcRuntime.Builder builder) {
    String pattern = required(methods.pattern(), path + ".pattern");
    MethodPolicy.Builder policy = MethodPolicy.builder();
    Options.copy(methods, policy, path + ".");
    try {
      builder.method(pattern, policy.build());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(path + ": " + e.getMessage());
    }
  }

  private static void apply(
      String path, PodRpcProperties.Target target, RpcRuntime.Builder builder) {
    builder.breaker(
        required(target.pattern(), path + ".pattern"),
        required(target.breaker(), "a rule under " + path + ".breaker")
            .toPolicy(path + ".breaker"));
  }
}
