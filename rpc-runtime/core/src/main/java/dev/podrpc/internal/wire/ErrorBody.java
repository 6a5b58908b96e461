package dev.podrpc.internal.wire;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/** The data of a typed error. What the sender left out is empty. */
public record ErrorBody(
    String status,
    String reason,
    String domain,
    String message,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Object> details) {
  static final String DATA_TYPE = "voipbin_error";

  /** An error with the status that goes with {@code statusCode}. */
  public static ErrorBody of(int statusCode, String reason, String message) {
    return new ErrorBody(statusOf(statusCode), reason, "", message, List.of());
  }

  /** The same error, from {@code sender} if it names no domain, and of a bounded length. */
  public ErrorBody sentBy(String sender) {
    return new ErrorBody(
        Text.shorten(status),
        Text.shorten(reason),
        domain.isEmpty() ? sender : domain,
        Text.shorten(message),
        details);
  }

  public static String statusOf(int statusCode) {
    return switch (statusCode) {
      case 401 -> "UNAUTHENTICATED";
      case 402 -> "PAYMENT_REQUIRED";
      case 403 -> "PERMISSION_DENIED";
      case 404 -> "NOT_FOUND";
      case 409 -> "ALREADY_EXISTS";
      case 429 -> "RESOURCE_EXHAUSTED";
      case 503 -> "UNAVAILABLE";
      default -> statusCode >= 400 && statusCode < 500 ? "INVALID_ARGUMENT" : "INTERNAL";
    };
  }
}
