package dev.podrpc.internal.breaker;

/** A breaker's answer to a request for a permit. */
public sealed interface Admission permits Permit, Admission.Rejection {
  /** No permit was given. {@code retryAfter} is the nanoseconds until one may be. */
  record Rejection(String cause, long retryAfter) implements Admission {}
}
