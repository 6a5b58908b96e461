package rooms;

import dev.podrpc.RpcSessions;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;

@ApplicationScoped // A bean that implements a contract is served.
public class RoomService implements Rooms {
  @Inject RpcSessions rooms;

  @Override
  public Uni<String> say(String room, String text) {
    return Uni.createFrom().item("heard " + text + " in one of " + rooms.keys());
  }
}
