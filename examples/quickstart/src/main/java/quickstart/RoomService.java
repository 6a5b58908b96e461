package quickstart;

public record RoomService(String ownHostId) implements Rooms {
  @Override
  public String open(String room) {
    return ownHostId;
  }

  @Override
  public String say(String hostId, String room, String text) {
    return hostId + " heard " + text + " in " + room;
  }
}
