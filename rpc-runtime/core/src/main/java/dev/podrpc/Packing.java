package dev.podrpc;

/**
 * Which calls may share an AMQP message with others that are waiting at the same moment.
 *
 * @see RpcRuntime.Builder#packing
 */
public enum Packing {
  /** This runtime sends no packs, and asks for none. */
  OFF,
  /**
   * Replies, and the requests of quick methods that are idempotent or per-pod. This is the default.
   */
  SAFE,
  /**
   * Also the requests of quick methods that are not idempotent. Use it only if no Go or 0.1.0 pod
   * serves those queues. If one does, such a request can run twice when a pod crashes.
   */
  ALL
}
