package dev.podrpc.internal.breaker;

/** What the end of a request says of its target. */
public enum Verdict {
  SUCCESS,
  /** The target failed a call. Only a successful call clears this. */
  FAILED,
  /** The target could not be reached. A successful call or ping clears this. */
  UNREACHED,
  /** Nothing: the fault lay elsewhere, or the caller gave up. */
  IGNORED
}
