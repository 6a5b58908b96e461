package dev.podrpc.system;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.Stream;

/** The contract of the tests in which callers send streams. */
@RpcService(queue = Talk.QUEUE)
interface Talk {
  String QUEUE = "talk.request";

  @Rpc("POST /v1/uploads/{name}")
  String upload(String name, Stream<String> lines);

  @Rpc("POST /v1/mirror")
  Stream<String> mirror(Stream<String> lines);

  @PerPod
  @Rpc("POST /v1/relay")
  Flow.Publisher<Long> relay(@HostId String hostId, Flow.Publisher<Long> numbers);

  @Rpc("POST /v1/keep")
  CompletableFuture<Void> keep(Flow.Publisher<Long> numbers);

  @Rpc("POST /v1/echo")
  String echo(String text);

  /** Other versions of the same routes. */
  @RpcService(queue = Talk.QUEUE)
  interface Changed {
    @Rpc("POST /v1/uploads/{name}")
    String upload(String name);

    @Rpc("POST /v1/echo")
    String echo(String text, Stream<String> lines);

    @Rpc("POST /v1/keep")
    void keep(Stream<String> numbers);

    @Rpc("POST /v1/mirror")
    String mirror(Stream<String> lines);
  }
}
