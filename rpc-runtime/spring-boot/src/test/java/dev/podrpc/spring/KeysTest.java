package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcPools;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSessions;
import dev.podrpc.RpcStatusException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.PoolKey;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;
import dev.podrpc.spring.app.PipecatService;
import dev.podrpc.testing.BrokerLink;
import jakarta.validation.constraints.NotBlank;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

@Timeout(60)
class KeysTest extends BootFixture {
  // snippet:contract
  @RpcService(queue = "rooms.request")
  interface Rooms {
    @PerPod
    int join(@SessionKey(create = true) String room, @NotBlank String user);

    @PerPod
    void leave(@SessionKey String room, String user);
  }

  // end:contract

  // snippet:service
  static class RoomService implements Rooms {
    private final Map<String, Set<String>> users = new HashMap<>();
    private final RpcSessions keys;

    RoomService(RpcSessions keys) {
      this.keys = keys;
    }

    @Override
    public synchronized int join(String room, String user) {
      if (!keys.owns(room)) { // It was released while this handler waited for the lock.
        throw new RpcStatusException(503, "ROOM_CLOSED", "The room has just closed. Join again.");
      }
      Set<String> present = users.computeIfAbsent(room, created -> new HashSet<>());
      present.add(user);
      return present.size();
    }

    @Override
    public synchronized void leave(String room, String user) {
      Set<String> present = users.getOrDefault(room, new HashSet<>());
      present.remove(user);
      if (present.isEmpty()) {
        users.remove(room);
        keys.release(room);
      }
    }

    @OnKeyLost
    synchronized void lost(String room) {
      users.remove(room);
    }
  }

  // end:service

  private static Set<String> roomsOf(RoomService service) {
    synchronized (service) {
      return Set.copyOf(service.users.keySet());
    }
  }

  private Rooms caller() {
    return new KeysTest_RoomsClient(
        broker.closeAfter(RpcRuntime.builder("caller").uri(broker.uri()).build()));
  }

  @Test
  void aBeanGetsTheKeysOfTheContractThatItImplements() {
    RoomService service = run(RoomService.class).getBean(RoomService.class);
    Rooms rooms = caller();

    assertThat(rooms.join("lobby", "ann")).isEqualTo(1);
    assertThat(service.keys.keys()).containsExactly("lobby");
    rooms.leave("lobby", "ann");

    assertThatThrownBy(() -> rooms.leave("lobby", "ann"))
        .isInstanceOf(TargetUnavailableException.class);
  }

  @Test
  void anInvalidRequestCreatesNoKeyAndEndsNone() {
    RpcSessions keys =
        run(app(RoomService.class).properties("podrpc.server.grace-period=0s"))
            .getBean(RoomService.class)
            .keys;
    Rooms rooms = caller();
    rooms.join("joined", "ann");
    keys.claim("claimed");

    for (String room : List.of("joined", "claimed", "new")) {
      assertThatThrownBy(() -> rooms.join(room, " ")).hasMessageContaining("INVALID_FIELDS");
    }

    assertThat(keys.keys()).containsExactlyInAnyOrder("joined", "claimed");
  }

  @RpcService(queue = "voices.request")
  interface Voices {
    String speak(@PoolKey String voice);
  }

  static class VoiceBeans {
    @Bean
    Voices voices(RpcPools pools) {
      pools.join("alto");
      return voice -> "spoken as " + voice;
    }
  }

  @Test
  void aBeanMethodGetsThePoolsOfItsContractAndCanJoinBeforeTheApplicationIsReady() {
    Voices voices = new KeysTest_VoicesClient(run(VoiceBeans.class).getBean(RpcRuntime.class));

    assertThat(voices.speak("alto")).isEqualTo("spoken as alto");
    assertThatThrownBy(() -> voices.speak("bass")).isInstanceOf(TargetUnavailableException.class);
  }

  @Test
  void aBeanHearsOfALostKey() {
    BrokerLink link = broker.link();
    RoomService service =
        run(app(RoomService.class).properties("podrpc.uri=" + link.uri(), "podrpc.key-lease=3s"))
            .getBean(RoomService.class);
    caller().join("lobby", "ann");
    assertThat(roomsOf(service)).containsExactly("lobby");

    link.cut();

    await().until(() -> roomsOf(service).isEmpty());
    assertThat(service.keys.keys()).isEmpty();
  }

  @Test
  void byDefaultAClosingPodServesItsKeysUntilItHasReleasedThem() throws InterruptedException {
    ConfigurableApplicationContext pod = run(RoomService.class);
    Rooms rooms = caller();
    rooms.join("lobby", "ann");
    Thread closing = new Thread(pod::close);

    closing.start();
    await().until(() -> logged().contains("stay open for at most 20000 ms"));
    assertThat(rooms.join("lobby", "bob")).isEqualTo(2);
    rooms.leave("lobby", "ann");
    rooms.leave("lobby", "bob");
    closing.join();

    assertThat(logged()).doesNotContain("sessions still open");
  }

  @Test
  void keysThatAreNeverReleasedAreFreeAfterTheGracePeriod() {
    ConfigurableApplicationContext pod =
        run(
            app(RoomService.class)
                .properties("podrpc.server.grace-period=100ms", "podrpc.key-lease=1m"));
    Rooms rooms = caller();
    rooms.join("lobby", "ann");
    run(app(RoomService.class).properties("podrpc.host-id=pod-2", "podrpc.server.grace-period=0s"));

    pod.close();

    assertThat(logged()).contains("sessions still open");
    assertThat(rooms.join("lobby", "bob")).isEqualTo(1);
  }

  record NoContract(RpcSessions keys) {}

  static class TwoQueues extends PipecatService implements Voices {
    @Autowired
    void setPools(RpcPools pools) {}

    @Override
    public String speak(String voice) {
      return voice;
    }
  }

  static class ListenerWithNoContract {
    @OnKeyLost
    void lost(String key) {}
  }

  static class ListenerWithNoKey {
    @OnKeyLost
    void lost() {}
  }

  static Stream<Arguments> wrongBeans() {
    return Stream.of(
        Arguments.of(NoContract.class, "NoContract implements none. Inject the RpcRuntime"),
        Arguments.of(TwoQueues.class, "contracts on the queues [pipecat, voices.request]"),
        Arguments.of(ListenerWithNoContract.class, "call its sessions(contract).onLost"),
        Arguments.of(ListenerWithNoKey.class, "must take one String and return void"));
  }

  @ParameterizedTest
  @MethodSource("wrongBeans")
  void aWrongBeanFailsTheStart(Class<?> bean, String cause) {
    assertThatThrownBy(() -> run(bean)).hasMessageContaining(cause);
  }
}
