package rooms;

import io.smallrye.mutiny.Uni;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

@Path("/rooms/{room}/{text}")
public class RoomResource {
  @Inject Rooms rooms; // This is the client, even in an application that serves the contract.

  @GET
  public Uni<String> say(String room, String text) {
    return rooms.say(room, text);
  }
}
