package dev.podrpc.system;

import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.PoolKey;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Methods that are routed by a key. Each answers with its pod's name. */
@RpcService(queue = Rooms.QUEUE)
public interface Rooms {
  String QUEUE = "rooms.request";

  @PerPod
  String join(@SessionKey(create = true) String room, String text);

  @PerPod
  String say(@SessionKey String room, String text);

  @PerPod
  CompletableFuture<String> sayLater(@SessionKey String room, String text);

  @PerPod
  String call(@SessionKey(create = true) UUID id);

  @PerPod
  void note(@SessionKey(create = true) String room, String text);

  @PerPod
  Stream<String> talk(@SessionKey(create = true) String room, Stream<String> words);

  String score(@PoolKey String model, String text);

  CompletableFuture<String> scoreLater(@PoolKey String model, String text);

  @Rpc(idempotent = true)
  String rate(@PoolKey String model);

  String load(@PoolKey(orAnyPod = true) String model);
}
