package dev.podrpc.internal.breaker;

/** What the end of a request says of its target. */
public enum Verdict {
  SUCCESS,
  /** The target failed at its work. Only work can clear this. */
  FAILED,
  /** The target could not be reached. A good ping clears this. */
  UNREACHED,
  /** Nothing: the fault lay elsewhere, or the caller gave up. */
  IGNORED
}
