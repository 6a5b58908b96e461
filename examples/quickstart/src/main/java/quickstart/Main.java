package quickstart;

import dev.podrpc.RpcRuntime;

public class Main {
  public static void main(String[] args) {
    String uri = System.getenv("AMQP_URI");
    try (RpcRuntime runtime = RpcRuntime.builder("rooms").uri(uri).hostId("pod-1").build()) {
      runtime.serve(RoomsServer.bind(new RoomService(runtime.hostId()))); // In each pod.

      Rooms rooms = new RoomsClient(runtime); // In any caller.
      System.out.println(rooms.say(rooms.open("lobby"), "lobby", "hello"));
    }
  }
}
