package dev.podrpc.internal.context;

import java.util.OptionalLong;

/**
 * The deadline of a request that a pod is serving. It applies until the handler has produced its
 * answer. Work that the handler started, and that goes on after that, has no deadline.
 */
public final class RequestLifetime {
  private volatile OptionalLong deadline;

  /** {@code deadline} is a {@link System#nanoTime} instant. */
  public RequestLifetime(OptionalLong deadline) {
    this.deadline = deadline;
  }

  /** Records that the handler has returned its result or thrown. */
  public void answered() {
    deadline = OptionalLong.empty();
  }

  OptionalLong deadline() {
    return deadline;
  }
}
