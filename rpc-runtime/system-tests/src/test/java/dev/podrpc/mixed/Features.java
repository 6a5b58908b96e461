package dev.podrpc.mixed;

import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The contract for the features that came with 0.2.0. This package is compiled both with today's
 * code and with that release, so it may use only that release's public API.
 */
@RpcService(queue = Features.QUEUE)
public interface Features {
  String QUEUE = "features.request";

  /** Counts from 0. Closing the stream is the event "stream closed". */
  Stream<Integer> count(int limit);

  /** Never answers. It has the events "call started" and "call cancelled". */
  CompletableFuture<String> hold();

  void announce(String event);

  /** Answers with the event once it has happened in the pod. */
  CompletableFuture<String> awaitEvent(String event);

  @Rpc(idempotent = true)
  CompletableFuture<Integer> echo(int number);
}
