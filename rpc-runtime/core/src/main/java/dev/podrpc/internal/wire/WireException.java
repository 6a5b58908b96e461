package dev.podrpc.internal.wire;

import static java.util.Objects.requireNonNull;

import tools.jackson.core.JacksonException;

/** Says what is wrong with a message that was received, in words fit to send back. */
public final class WireException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public WireException(String message) {
    super(Text.shorten(message), null, false, false);
  }

  /** Names the field at fault, below {@code root}, which may be empty. */
  public static WireException at(String root, JacksonException cause) {
    StringBuilder path = new StringBuilder(root);
    for (JacksonException.Reference step : cause.getPath()) {
      if (step.getPropertyName() == null) {
        path.append('[').append(step.getIndex()).append(']');
      } else {
        path.append(path.isEmpty() ? "" : ".").append(step.getPropertyName());
      }
    }
    String where = path.isEmpty() ? "" : "field " + Text.quote(path.toString()) + ": ";
    return new WireException(where + cause.getOriginalMessage());
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
