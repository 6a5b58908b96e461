package dev.podrpc;

/**
 * The broker is down, is blocking publishers or refuses the runtime, or the runtime is closed. This
 * is not the target's fault, so its breaker does not count it.
 */
public final class BrokerUnavailableException extends RpcException {
  private static final long serialVersionUID = 1L;

  private final boolean sent;

  BrokerUnavailableException(String method, String target, String cause, boolean sent) {
    super(method, target, cause + (sent ? "; the request may have run" : ""));
    this.sent = sent;
  }

  /** False if the request never left this process, so that it is safe to send again. */
  public boolean mayHaveRun() {
    return sent;
  }
}
