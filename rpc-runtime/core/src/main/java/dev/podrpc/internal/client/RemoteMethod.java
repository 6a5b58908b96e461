package dev.podrpc.internal.client;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.contract.MethodRules;
import dev.podrpc.internal.telemetry.TypicalDuration;
import dev.podrpc.internal.transport.Head;
import java.time.Duration;

/**
 * What all the calls of one method have in common.
 *
 * @param timeout the one that the method's author or a policy chose, which a call may replace
 * @param maxStale how old a stale result may be, or zero if the method serves none
 * @param valueMask see {@link Head#valueMask}
 * @param typical how long its calls usually take
 */
record RemoteMethod(
    MethodName name,
    Purpose purpose,
    boolean idempotent,
    Duration timeout,
    MethodRules rules,
    Duration maxStale,
    int valueMask,
    Encoding encoding,
    TypicalDuration typical) {
  /** For a single call that no contract describes. Nothing is remembered of it. */
  static RemoteMethod undeclared(
      MethodName name, Purpose purpose, boolean idempotent, Duration timeout) {
    return undeclared(name, purpose, idempotent, timeout, Encoding.JSON);
  }

  static RemoteMethod undeclared(
      MethodName name, Purpose purpose, boolean idempotent, Duration timeout, Encoding encoding) {
    return new RemoteMethod(
        name,
        purpose,
        idempotent,
        timeout,
        MethodRules.NONE,
        Duration.ZERO,
        0,
        encoding,
        new TypicalDuration());
  }
}
