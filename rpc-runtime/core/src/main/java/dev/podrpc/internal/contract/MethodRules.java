package dev.podrpc.internal.contract;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The user's policy for a method.
 *
 * @param timeout replaces the method's own, unless it is null
 * @param hedgeAfter zero if the method is not hedged
 * @param maxConcurrency zero if the method has no limit of its own
 */
public record MethodRules(
    @Nullable Duration timeout, int attempts, Duration hedgeAfter, int maxConcurrency) {
  public static final MethodRules NONE = new MethodRules(null, 1, Duration.ZERO, 0);

  /** The rules of a runtime, by the patterns of {@code Contract.method}. */
  public record Table(List<Map.Entry<Glob, MethodRules>> byPattern) {
    /**
     * Throws {@link IllegalArgumentException} if a method that cannot be hedged is hedged by its
     * exact name.
     */
    public MethodRules of(MethodDescriptor method) {
      Map.Entry<Glob, MethodRules> best =
          Glob.best(byPattern, method.name().full(), method.name().full());
      if (best == null) {
        return NONE;
      }
      MethodRules rules = best.getValue();
      String obstacle =
          !method.idempotent()
              ? "it is not idempotent, so it must not run twice"
              : method.perPod()
                  ? "it is per-pod, so no other pod could answer"
                  : method.hasStream() ? "it takes or returns a stream" : null;
      if (rules.hedgeAfter().isZero() || obstacle == null) {
        return rules;
      }
      if (best.getKey().isExact()) {
        throw new IllegalArgumentException(
            method.name().full() + " cannot have hedgeAfter: " + obstacle);
      }
      return new MethodRules(
          rules.timeout(), rules.attempts(), Duration.ZERO, rules.maxConcurrency());
    }
  }

  /** Hedging makes two attempts, unless the user has asked for more. */
  public int maxAttempts() {
    return hedgeAfter.isZero() ? attempts : Math.max(2, attempts);
  }
}
