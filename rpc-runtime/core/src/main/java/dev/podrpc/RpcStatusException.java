package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.WireException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * An error reply: one with a status of 300 or more.
 *
 * <p>To send an error reply, a handler creates one of these and throws it. If a handler instead
 * lets through one that it got from a call of its own, its caller gets a plain 500, unless {@link
 * RpcRuntime.Builder#mapException} says otherwise.
 */
public final class RpcStatusException extends RpcException {
  private static final long serialVersionUID = 1L;

  private final int statusCode;
  private final String status;
  private final String reason;
  private final String domain;
  private final String statusMessage;
  private final String data;
  private final transient @Nullable List<Object> details;
  private final transient @Nullable JsonMapper mapper;

  /**
   * An error for a handler to throw. Its status follows from the code; 409 is {@code
   * ALREADY_EXISTS}. A message is cut to 2,000 characters when it is sent.
   *
   * @throws IllegalArgumentException if the code is not from 300 to 599
   */
  public RpcStatusException(int statusCode, String reason, String message) {
    this(statusCode, ErrorBody.statusOf(statusCode), reason, message, List.of());
  }

  /**
   * An error with a status of the handler's choice, such as {@code FAILED_PRECONDITION}, and
   * details that are sent as JSON.
   *
   * @throws IllegalArgumentException if the code is not from 300 to 599
   */
  public RpcStatusException(
      int statusCode, String status, String reason, String message, List<?> details) {
    this(
        "",
        "",
        statusCode,
        new ErrorBody(
            requireNonNull(status, "status"),
            requireNonNull(reason, "reason"),
            "",
            Objects.toString(message, ""),
            new ArrayList<>(details)),
        "",
        null);
    if (statusCode < 300 || statusCode > 599) {
      throw new IllegalArgumentException(
          "an error's status code is from 300 to 599, not " + statusCode);
    }
  }

  RpcStatusException(
      String method,
      String target,
      int statusCode,
      ErrorBody error,
      String data,
      @Nullable JsonMapper mapper) {
    super(method, target, describe(statusCode, error));
    this.statusCode = statusCode;
    this.status = error.status();
    this.reason = error.reason();
    this.domain = error.domain();
    this.statusMessage = error.message();
    this.details = Collections.unmodifiableList(error.details());
    this.data = data;
    this.mapper = mapper;
  }

  /** The status code, such as 404. */
  public int statusCode() {
    return statusCode;
  }

  /** The class of error, such as {@code NOT_FOUND}. */
  public String status() {
    return status;
  }

  /** The service's own key for the error. Empty if the reply had no error body. */
  public String reason() {
    return reason;
  }

  /** The service that sent the error, or empty. */
  public String domain() {
    return domain;
  }

  /** The error's own message, without the method and the target, or empty. */
  public String statusMessage() {
    return statusMessage;
  }

  /** The error's details. A caller gets them as maps, lists and scalars. */
  public List<Object> details() {
    return details == null ? List.of() : details;
  }

  /**
   * The error's details, each read as {@code type} by the runtime's mapper.
   *
   * @throws IllegalArgumentException if one of them is something else
   */
  public <T> List<T> details(Class<T> type) {
    if (details().stream().allMatch(type::isInstance)) {
      return details().stream().map(type::cast).toList();
    }
    JsonMapper json =
        mapper != null ? mapper : Mappers.create(Integer.MAX_VALUE, 500, builder -> {});
    try {
      return data.isEmpty()
          ? json.readerForListOf(type).readValue(json.writeValueAsBytes(details()))
          : json.readerForListOf(type).at("/details").readValue(data);
    } catch (JacksonException e) {
      throw new IllegalArgumentException(
          "the error's details are not all of "
              + type
              + ": "
              + WireException.at("details", e).getMessage(),
          e);
    }
  }

  /** The reply's data as JSON text, for services whose errors have another form, or empty. */
  public String data() {
    return data;
  }

  ErrorBody body() {
    return new ErrorBody(status, reason, domain, statusMessage, details());
  }

  private static String describe(int statusCode, ErrorBody error) {
    String head =
        statusCode + " " + Text.oneLine(error.reason().isEmpty() ? error.status() : error.reason());
    return error.message().isEmpty() ? head : head + ": " + Text.shorten(error.message());
  }
}
