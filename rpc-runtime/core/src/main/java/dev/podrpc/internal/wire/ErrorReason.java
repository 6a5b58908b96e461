package dev.podrpc.internal.wire;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The errors that a pod's runtime sends by itself. A constant's name is the reason on the wire. */
public enum ErrorReason {
  BAD_REQUEST(400),
  STREAM_NOT_ACCEPTED(400),
  BAD_ITEM(400),
  ROUTE_NOT_FOUND(404),
  DUPLICATE(409),
  KEY_NOT_HERE(421),
  OVERLOADED(429),
  INTERNAL(500),
  REPLY_NOT_SENDABLE(500),
  TYPE_NOT_SENDABLE(500),
  TOO_MANY_DELIVERIES(500),
  OUTCOME_UNKNOWN(503),
  REQUEST_EXPIRED(503),
  POD_CLOSED(503),
  KEY_LOST(503),
  INPUT_LOST(503),
  GAVE_UP(504),
  RESULT_EXPIRED(504);

  /** The reason with which the Spring Boot starter refuses arguments that break a constraint. */
  public static final String INVALID_FIELDS = "INVALID_FIELDS";

  private static final Set<String> DID_NOT_RUN =
      Stream.concat(
              Stream.of(
                      BAD_REQUEST,
                      STREAM_NOT_ACCEPTED,
                      ROUTE_NOT_FOUND,
                      DUPLICATE,
                      KEY_NOT_HERE,
                      OVERLOADED,
                      TYPE_NOT_SENDABLE,
                      REQUEST_EXPIRED)
                  .map(Enum::name),
              Stream.of(INVALID_FIELDS))
          .collect(Collectors.toUnmodifiableSet());

  private final int statusCode;

  ErrorReason(int statusCode) {
    this.statusCode = statusCode;
  }

  /** Whether a reason tells a caller that its method did not run. */
  public static boolean saysDidNotRun(String reason) {
    return DID_NOT_RUN.contains(reason);
  }

  public int statusCode() {
    return statusCode;
  }

  public ErrorBody body(String message) {
    return ErrorBody.of(statusCode, name(), message);
  }

  /** Whether an error reply has this status code and reason. */
  public boolean matches(int statusCode, ErrorBody error) {
    return statusCode == this.statusCode && error.reason().equals(name());
  }
}
