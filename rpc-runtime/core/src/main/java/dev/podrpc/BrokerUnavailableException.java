package dev.podrpc;

/** The broker is down, blocking or refusing, or the runtime is closed. No breaker counts it. */
public final class BrokerUnavailableException extends RpcException {
  private static final long serialVersionUID = 1L;

  private final boolean sent;

  BrokerUnavailableException(
      String method, String target, String cause, boolean sent, boolean idempotent) {
    super(method, target, cause + (sent ? "; the request may have run" : ""), !sent || idempotent);
    this.sent = sent;
  }

  /** False if the request never left this process, so that it is safe to send again. */
  public boolean mayHaveRun() {
    return sent;
  }
}
