package dev.podrpc.internal.flow;

import java.lang.ref.Cleaner;

/** Notices that the user has dropped a stream. Its thread starts when it is first used. */
final class Abandonment {
  private static final Cleaner CLEANER = Cleaner.create();

  private Abandonment() {}

  /** Runs an action once nothing refers to {@code owner}. The action must not refer to it. */
  static Cleaner.Cleanable watch(Object owner, Runnable action) {
    return CLEANER.register(owner, action);
  }
}
