package dev.podrpc.internal.breaker;

/** What a request is for, which decides what its end may prove. */
public enum Purpose {
  /** Real work. Its end always counts. */
  CALL,
  /** Proves only that the target can be reached. */
  PING,
  /** Has no answer. Refused while the breaker is open, and never counted. */
  DELAYED,
  /**
   * Finds out whether a hold should end, so it is let through while the breaker is held open. It is
   * refused during a cooldown, and never counted.
   */
  HEALTH
}
