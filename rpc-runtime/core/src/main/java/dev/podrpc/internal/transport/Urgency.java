package dev.podrpc.internal.transport;

import java.util.List;
import java.util.stream.Stream;

/**
 * How soon a request needs its answer, in a few classes. Requests of one class wait in one line, so
 * the one at its head is about the first to run out of time. They are listed most urgent first.
 */
public enum Urgency {
  SECONDS_1,
  SECONDS_2,
  SECONDS_4,
  /**
   * A caller waits, and has not said for how long. Those from Go usually wait for a few seconds.
   */
  UNTIMED,
  SECONDS_8,
  SECONDS_16,
  SECONDS_32,
  SECONDS_64,
  SECONDS_128,
  /** Nobody waits for it. */
  STORED;

  private static final List<Urgency> TIMED =
      Stream.of(values()).filter(each -> each != UNTIMED && each != STORED).toList();

  /** The class of the nearest power of two, so that no usual timeout is at the edge of a class. */
  public static Urgency of(ServerExchange request) {
    if (request.deadline().isEmpty()) {
      return request.wantsReply() ? UNTIMED : STORED;
    }
    long seconds =
        (long) ((request.deadline().getAsLong() - request.sentAt()) * Math.sqrt(2) / 1e9);
    return TIMED.get(
        Math.min(63 - Long.numberOfLeadingZeros(Math.max(1, seconds)), TIMED.size() - 1));
  }
}
