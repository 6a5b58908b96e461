package dev.podrpc.engine;

import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** The contract of the tests that run on a fake clock. None of its methods blocks a caller. */
@RpcService(queue = Jobs.QUEUE)
interface Jobs {
  String QUEUE = "jobs.request";

  @Rpc("POST /v1/run")
  CompletableFuture<String> run(String name);

  @Rpc("GET /v1/read?name")
  CompletableFuture<String> read(String name);

  @Rpc("POST /v1/limited")
  CompletableFuture<String> limited(String name);

  @Rpc("POST /v1/items")
  Flow.Publisher<String> items(String name);

  @Rpc("POST /v1/upload")
  CompletableFuture<String> upload(String name, Flow.Publisher<String> items);

  @Rpc("POST /v1/talk")
  Flow.Publisher<String> talk(String name, Flow.Publisher<String> items);
}
