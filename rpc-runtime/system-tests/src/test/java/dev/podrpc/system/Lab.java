package dev.podrpc.system;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The contract that most tests of the runtime call. */
@RpcService(queue = Lab.QUEUE)
public interface Lab {
  String QUEUE = "lab.request";

  @Rpc("GET /v1/echo?text")
  String echo(String text);

  @Rpc("GET /v1/echo-later?text")
  CompletableFuture<String> echoLater(String text);

  /** Not idempotent. */
  @Rpc("POST /v1/work")
  String work(String text);

  @Rpc("POST /v1/work-later")
  CompletableFuture<String> workLater(String text);

  @Rpc("GET /v1/items/{name}")
  Item item(String name);

  @Rpc("POST /v1/items")
  void store(@Body Item item);

  @PerPod
  @Rpc("POST /v1/sessions")
  String session(@HostId String hostId, String text);

  @PerPod
  @Rpc("POST /v1/sessions-later")
  CompletableFuture<String> sessionLater(@HostId String hostId, String text);

  record Item(String name, int count, List<String> tags) {}

  static String podQueue(String hostId) {
    return QUEUE + "." + hostId;
  }
}
