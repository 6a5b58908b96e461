package quickstart;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.RpcService;

@RpcService(queue = "rooms.request")
public interface Rooms {
  /** Any pod takes this, and answers with its host id. */
  String open(String room);

  /** Only the pod that holds the room takes this. */
  @PerPod
  String say(@HostId String hostId, String room, String text);
}
