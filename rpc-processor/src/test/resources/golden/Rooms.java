package chat;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.PoolKey;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;
import java.util.UUID;
import java.util.stream.Stream;

@RpcService(queue = "rooms.request")
public interface Rooms extends Owned<UUID> {
  @PerPod
  @Rpc("POST /v1/rooms/{room}/members")
  int join(String user, @SessionKey(create = true) String room);

  // Without host ids, the client has no ping of its own to clash with this.
  @PerPod
  void ping(@Body @SessionKey String room);

  @Rpc("GET /v1/scores?model&text")
  double score(@PoolKey String model, String text);

  String translate(String text, @PoolKey(orAnyPod = true) UUID model);
}

@PerPod
interface Owned<K> {
  Stream<String> talk(Stream<String> lines, @SessionKey K room);
}
