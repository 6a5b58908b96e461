package dev.podrpc.spring;

/**
 * A bean that says when this pod holds no more sessions. A pod that is shutting down keeps its own
 * queues until every such bean says so, or until {@code podrpc.server.grace-period} has passed.
 * Sessions that have a session key need no such bean: the pod also waits until it has released its
 * keys.
 */
@FunctionalInterface
public interface DrainCondition {
  /**
   * It is asked several times a second, once no request from a shared queue is running. Throwing
   * counts as false.
   */
  boolean isDrained();
}
