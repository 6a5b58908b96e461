package dev.podrpc.system;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.concurrent.Flow;
import java.util.stream.Stream;

/** The contract that the tests of streams call. */
@RpcService(queue = Feed.QUEUE)
public interface Feed {
  String QUEUE = "feed.request";

  @Rpc(value = "GET /v1/lines?name", timeoutMillis = 30_000)
  Stream<String> lines(String name);

  @Rpc(value = "GET /v1/numbers?count", timeoutMillis = 30_000)
  Flow.Publisher<Long> numbers(long count);

  @PerPod
  @Rpc(value = "GET /v1/own", timeoutMillis = 30_000)
  Flow.Publisher<String> own(@HostId String hostId);

  String echo(String text);

  /** The same routes, each in the other form. */
  @RpcService(queue = Feed.QUEUE)
  interface Swapped {
    @Rpc("GET /v1/lines?name")
    Flow.Publisher<String> lines(String name);

    @Rpc("GET /v1/numbers?count")
    Stream<Long> numbers(long count);

    @PerPod
    @Rpc("GET /v1/own")
    Stream<String> own(@HostId String hostId);

    @Rpc("POST /Feed/echo")
    Stream<String> echo(String text);
  }
}
