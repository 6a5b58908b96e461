package rooms;

import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;
import io.smallrye.mutiny.Uni;

@RpcService(queue = "rooms.request")
public interface Rooms {
  @PerPod
  Uni<String> say(@SessionKey(create = true) String room, String text);
}
