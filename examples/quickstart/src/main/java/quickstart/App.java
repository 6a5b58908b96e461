package quickstart;

import dev.podrpc.RpcRuntime;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class App {
  @Bean // A bean that implements a contract is served.
  RoomService roomService(RpcRuntime runtime) {
    return new RoomService(runtime.hostId());
  }

  public static void main(String[] args) {
    try (var context = SpringApplication.run(App.class, args)) {
      Rooms rooms = context.getBean(RoomsClient.class); // Or inject it.
      System.out.println(rooms.say(rooms.open("lobby"), "lobby", "hello"));
    }
  }
}
