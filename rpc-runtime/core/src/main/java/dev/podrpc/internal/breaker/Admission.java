package dev.podrpc.internal.breaker;

/** A breaker's answer to a request for a permit. */
public sealed interface Admission permits Permit, Admission.Refusal {
  /** No permit, why not, and the nanoseconds until one may be had. */
  record Refusal(String cause, long retryAfter) implements Admission {}
}
