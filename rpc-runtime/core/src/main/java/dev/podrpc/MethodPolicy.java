package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.contract.MethodRules;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How some methods are called and served. It is immutable. By default a method has its annotation's
 * timeout, one attempt, and no limit of its own.
 *
 * @see RpcRuntime.Builder#method
 */
public final class MethodPolicy {
  private final MethodRules rules;

  private MethodPolicy(MethodRules rules) {
    this.rules = rules;
  }

  /** Starts from the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  MethodRules rules() {
    return rules;
  }

  /** Collects settings. {@link #build} checks them. */
  public static final class Builder {
    private @Nullable Duration timeout;
    private @Nullable Integer attempts;
    private @Nullable Duration hedgeAfter;
    private @Nullable Integer maxConcurrency;

    private Builder() {}

    /**
     * Replaces the annotation's timeout. All attempts share it. A client's {@code withTimeout}
     * still wins.
     */
    public Builder timeout(Duration timeout) {
      this.timeout = requireNonNull(timeout);
      return this;
    }

    /**
     * How many attempts a call may make, the first included. Any method is tried again if its
     * request certainly did not run. An idempotent one is also tried again after a 503 or a lost
     * connection.
     */
    public Builder attempts(int attempts) {
      this.attempts = attempts;
      return this;
    }

    /**
     * Sends another attempt whenever this long has passed with no answer, and takes the first
     * answer. It is for idempotent methods on the shared queue. Unless {@link #attempts} is set, a
     * call makes at most two.
     */
    public Builder hedgeAfter(Duration delay) {
      this.hedgeAfter = requireNonNull(delay);
      return this;
    }

    /**
     * How many handlers of each method may run at once in a pod. A handler counts until its future
     * or its stream has ended.
     */
    public Builder maxConcurrency(int count) {
      this.maxConcurrency = count;
      return this;
    }

    /**
     * Makes the policy.
     *
     * @throws IllegalArgumentException naming a setting that makes no sense
     */
    public MethodPolicy build() {
      if (hedgeAfter != null) {
        Require.that(
            attempts == null || attempts > 1,
            "hedgeAfter needs at least 2 attempts, not " + attempts);
        Require.that(
            timeout == null || hedgeAfter.compareTo(timeout) < 0,
            "hedgeAfter, " + hedgeAfter + ", must be shorter than the timeout, " + timeout);
      }
      return new MethodPolicy(
          new MethodRules(
              timeout == null ? null : Require.timeout(timeout),
              attempts == null ? 1 : Require.atLeast(1, "attempts", attempts),
              hedgeAfter == null ? Duration.ZERO : Require.positive("hedgeAfter", hedgeAfter),
              maxConcurrency == null ? 0 : Require.atLeast(1, "maxConcurrency", maxConcurrency)));
    }
  }
}
