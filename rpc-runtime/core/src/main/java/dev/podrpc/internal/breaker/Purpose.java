package dev.podrpc.internal.breaker;

/** What a request is for, which decides what its end may prove. */
public enum Purpose {
  /** Real work. Its end always counts. */
  CALL,
  /** Proves only that the target can be reached. */
  PING,
  /** Has no answer. Refused while the breaker is open, and never counted. */
  DELAYED,
  /** Asks whether a hold should end, so it passes a hold, though not a cooldown. Never counted. */
  HEALTH
}
