package dev.podrpc;

import dev.podrpc.internal.contract.KeyNames;
import dev.podrpc.internal.server.JoinedPools;
import dev.podrpc.internal.transport.BrokerProblem;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;

/**
 * The pools that this pod is in, from {@link RpcRuntime#pools}. A call with a {@link
 * dev.podrpc.annotation.PoolKey} goes to any pod in that pool. It is thread-safe. A pool's name is
 * any text of up to 512 characters, and each method throws {@link IllegalArgumentException} for a
 * longer one.
 */
public final class RpcPools {
  private final JoinedPools pools;
  private final LongSupplier deadline;

  RpcPools(JoinedPools pools, LongSupplier deadline) {
    this.pools = pools;
    this.deadline = deadline;
  }

  /**
   * Joins a pool, and returns once its calls can reach this pod. Before {@code serve}, it takes
   * effect when the contract is served.
   *
   * @throws IllegalStateException if the pod is at {@code maxPools}
   * @throws BrokerUnavailableException if the broker refuses, or the start timeout passes. The pod
   *     keeps trying until it leaves the pool.
   */
  public void join(String pool) {
    BrokerProblem problem = pools.join(KeyNames.check(pool), deadline.getAsLong());
    if (problem != null) {
      throw new BrokerUnavailableException("RpcPools.join", pools.queue(), problem.text(), false);
    }
  }

  /** As {@link #join(String)}. */
  public void join(UUID pool) {
    join(KeyNames.check(pool));
  }

  /**
   * Leaves a pool, if this pod is in it. Handlers that are running go on, and so do one-way
   * requests that the pod has taken. Other calls go to the pool's other pods.
   */
  public void leave(String pool) {
    pools.leave(KeyNames.check(pool), deadline.getAsLong());
  }

  /** As {@link #leave(String)}. */
  public void leave(UUID pool) {
    leave(KeyNames.check(pool));
  }

  /** The pools that this pod has joined, and not left. */
  public Set<String> joined() {
    return pools.joined();
  }
}
