package dev.podrpc;

/**
 * Lets an orchestrator say that a target cannot answer, before any call has failed. Get one from
 * {@link RpcRuntime#targetControl}. It is thread-safe, and its methods do no I/O.
 */
public interface TargetControl {
  /**
   * Opens the target's breaker, and those of all its keys, until it is released. Holding it again
   * only changes the reason. Release what will never come back, since holds are not evicted when
   * idle: past {@code maxBreakers} of them, the oldest is dropped.
   */
  void holdOpen(RpcTarget target, String reason);

  /**
   * Ends this control's hold, if it has one. With no hold left the breakers are half-open: only a
   * call that succeeds closes a breaker.
   */
  void release(RpcTarget target);
}
