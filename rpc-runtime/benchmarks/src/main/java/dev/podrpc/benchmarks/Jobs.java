package dev.podrpc.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.concurrent.CompletableFuture;

/**
 * A contract whose handlers take as long as they are told to. Both methods have the default
 * timeout.
 */
@RpcService(queue = Jobs.QUEUE)
public interface Jobs {
  String QUEUE = "bench.jobs";

  @Rpc(idempotent = true)
  CompletableFuture<Long> slow(int millis);

  @Rpc(idempotent = true)
  CompletableFuture<Long> quick(int millis);

  /** Blocks its handler thread, and answers with the {@link System#nanoTime} at which it began. */
  final class Service implements Jobs {
    @Override
    public CompletableFuture<Long> slow(int millis) {
      long start = System.nanoTime();
      Load.sleepUntil(start + MILLISECONDS.toNanos(millis));
      return CompletableFuture.completedFuture(start);
    }

    @Override
    public CompletableFuture<Long> quick(int millis) {
      return slow(millis);
    }
  }
}
