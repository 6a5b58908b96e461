package dev.podrpc.internal.server;

import org.jspecify.annotations.Nullable;

/**
 * How a request ends.
 *
 * @param reply what to send, or null for nothing, and for a stream that is whole
 * @param cause the exception to show in the request's trace
 * @param didNotRun whether what was thrown says that the method did not run, as a failed validation
 *     does
 */
@SuppressWarnings("ArrayRecordComponent")
record Answer(
    int statusCode, byte @Nullable [] reply, @Nullable Throwable cause, boolean didNotRun) {
  static final Answer DONE = new Answer(200, null, null);

  /** Nobody waits for the request any more, or the broker has it again. */
  static final Answer DROPPED = new Answer(504, null, null);

  Answer(int statusCode, byte @Nullable [] reply, @Nullable Throwable cause) {
    this(statusCode, reply, cause, false);
  }
}
