package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.RpcStatusException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Calls that go to the owner of a session key. */
class KeyTest extends RoomFixture {
  private static final Duration LEASE = Duration.ofSeconds(1);

  @Test
  void everyKindOfCallReachesTheOwnerAndAKeyHasOnlyOne() {
    RoomService a = rooms("a");
    RoomService b = rooms("b", options -> options.meterRegistry(meters));
    RoomsClient client = roomsClient();

    assertThat(b.keys.claim("lobby")).isTrue();
    assertThat(b.keys.claim("lobby")).isTrue();
    assertThat(a.keys.claim("lobby")).isFalse();

    assertThat(client.say("lobby", "1")).isEqualTo("b");
    assertThat(client.join("lobby", "2")).isEqualTo("b");
    assertThat(client.sayLater("lobby", "3").join()).isEqualTo("b");
    assertThat(client.talk("lobby", Stream.of("x", "y"))).containsExactly("b:x", "b:y");
    client.after(Duration.ZERO).note("lobby", "4");
    eventually().untilAsserted(() -> assertThat(b.runs).containsExactly("1", "2", "3", "4"));
    assertThat(a.runs).isEmpty();
    assertThat(meters.get("podrpc.server.keys").gauge().value()).isEqualTo(1);
    assertThatThrownBy(() -> client.after(SHORT).note("lobby", "5"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("cannot be delayed");
  }

  @Test
  void aKeyWithNoOwnerFailsAtOnceAndOpensNoBreaker() {
    rooms("a");
    RoomsClient client = roomsClient();

    for (int i = 0; i < 10; i++) {
      assertThatThrownBy(() -> client.withTimeout(LONG).say("empty", "x"))
          .isInstanceOf(TargetUnavailableException.class)
          .hasMessageContaining("no pod owns the key \"empty\"");
    }

    assertThat(client.call(UUID.randomUUID())).isEqualTo("a");
    assertThat(openings()).isZero();
  }

  @Test
  void callersThatRaceToCreateAKeyEndOnOnePodWhateverTheKindOfCall() {
    List<RoomService> pods = List.of(rooms("a"), rooms("b"), rooms("c"));
    RoomsClient client = roomsClient().withTimeout(LONG);

    for (String room : many(10, i -> "room" + i)) {
      List<CompletableFuture<String>> calls =
          many(
              9,
              i ->
                  inBackground(
                      () -> {
                        if (i % 3 == 0) {
                          return client.talk(room, Stream.of("x")).toList().get(0).substring(0, 1);
                        }
                        client.after(Duration.ZERO).note(room, room);
                        return client.join(room, room);
                      }));

      Set<String> answered =
          calls.stream().map(CompletableFuture::join).collect(Collectors.toSet());
      RoomService owner = pods.stream().filter(pod -> pod.keys.owns(room)).findAny().orElseThrow();
      assertThat(answered).containsExactly(owner.runtime.hostId());
      eventually().until(() -> Collections.frequency(owner.runs, room) == 12);
    }
    assertThat(pods).flatMap(pod -> pod.runs).hasSize(120);
  }

  @Test
  void ofPodsThatClaimAtOnceExactlyOneWins() {
    List<RoomService> pods = List.of(rooms("a"), rooms("b"), rooms("c"));
    CyclicBarrier together = new CyclicBarrier(pods.size());
    List<String> keys = many(60, i -> "key" + i);

    List<CompletableFuture<List<String>>> won =
        many(
            pods.size(),
            i ->
                inBackground(
                    () ->
                        keys.stream()
                            .peek(key -> assertThatCode(together::await).doesNotThrowAnyException())
                            .filter(pods.get(i).keys::claim)
                            .toList()));

    assertThat(won).flatMap(CompletableFuture::join).containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void aClosedServersLeaseDoesNotEndTheKeysOfTheNext() {
    RoomService a = rooms("a", options -> options.keyLease(LEASE));
    servers.get("a").close();
    rig.serve(a.runtime, RoomsServer.bind(a));

    a.keys.claim("lobby");

    eventually().during(LEASE.plusMillis(200)).until(() -> a.keys.owns("lobby"));
  }

  @Test
  void aKeyIsAnyTextUpToItsLimit() {
    RoomService a = rooms("a");
    RoomService b = rooms("b");
    RoomsClient client = roomsClient();
    List<String> keys =
        List.of(
            "",
            " ",
            "a.b",
            "a~002eb",
            "#",
            "*",
            "a/b",
            "'\"\r\n",
            "a",
            "A",
            "会议😀",
            "é".repeat(511) + "1",
            "é".repeat(511) + "2");

    for (int i = 0; i < keys.size(); i++) {
      assertThat((i % 2 == 0 ? a : b).keys.claim(keys.get(i))).isTrue();
      assertThat(client.say(keys.get(i), "x")).isEqualTo(i % 2 == 0 ? "a" : "b");
    }

    assertThatThrownBy(() -> client.say("x".repeat(513), "x"))
        .hasMessageContainingAll("513", "512", "nothing was sent");
    assertThatThrownBy(() -> a.keys.claim("x".repeat(513)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aReleasedKeyMovesOnceItsOtherHandlersHaveFinishedAndCallersFollowIt() {
    RoomService a = rooms("a");
    RoomService b = rooms("b");
    RoomsClient client = roomsClient().withTimeout(LONG);
    a.keys.claim("lobby");
    CompletableFuture<String> running = client.sayLater("lobby", "hold");
    gate.awaitArrivals(1);

    client.say("lobby", "leave");

    assertThat(a.keys.owns("lobby")).isFalse();
    assertThat(b.keys.claim("lobby")).isFalse();
    gate.close();
    assertThat(running.join()).isEqualTo("a");
    eventually().until(() -> b.keys.claim("lobby"));
    assertThat(client.say("lobby", "leave")).isEqualTo("b");
    assertThat(a.keys.claim("lobby")).isTrue();
    assertThat(client.talk("lobby", Stream.of("x"))).containsExactly("a:x");
  }

  @Test
  void aShortOutageMovesNoKeyAndCallsWaitForTheOwner() {
    BrokerLink link = rig.link();
    RoomService a = rooms("a", options -> options.uri(link.uri()));
    RoomService b = rooms("b");
    RoomsClient client = roomsClient().withTimeout(LONG);
    a.keys.claim("lobby");
    a.keys.claim("left");
    b.keys.claim("other");
    client.say("lobby", "first");

    link.cut();
    eventually().until(() -> !a.runtime.health().ready());
    // A call that the broker routes to the pod's queue before it has deleted that is lost with it.
    eventually().until(() -> catchThrowable(() -> rig.peer().inspect(Rooms.QUEUE + ".a")) != null);
    a.keys.release("left");
    List<CompletableFuture<String>> waiting =
        many(10, i -> inBackground(() -> client.join("lobby", "x")));
    assertThat(client.say("other", "x")).isEqualTo("b");
    eventually().during(Duration.ofMillis(500)).until(() -> !b.keys.claim("lobby"));
    link.restore();

    assertThat(waiting).map(CompletableFuture::join).containsOnly("a");
    eventually().until(() -> b.keys.claim("left"));
    assertThat(a.lost).isEmpty();
    assertThat(openings()).isZero();
  }

  @Test
  void aPodThatIsAwayTooLongGivesUpItsKeysBeforeAnotherTakesThem() {
    BrokerLink link = rig.link();
    RoomService a = rooms("a", options -> options.uri(link.uri()).keyLease(LEASE));
    RoomService b = rooms("b");
    RoomsClient client = roomsClient().withTimeout(LONG);
    a.keys.claim("lobby");
    Iterator<String> talk =
        client.talk("lobby", Stream.of("x", "hold").map(gate::holdSome)).iterator();
    assertThat(talk.next()).isEqualTo("a:x");

    link.cut();
    eventually().until(() -> b.keys.claim("lobby"));

    assertThat(a.keys.owns("lobby")).isFalse();
    eventually().untilAsserted(() -> assertThat(a.lost).containsExactly("lobby"));
    assertThatThrownBy(() -> a.keys.claim("new")).isInstanceOf(BrokerUnavailableException.class);
    assertThat(client.say("lobby", "x")).isEqualTo("b");
    link.restore();
    assertThatThrownBy(talk::hasNext).hasMessageContaining("KEY_LOST");
    eventually().ignoreException(BrokerUnavailableException.class).until(() -> a.keys.claim("new"));
    assertThat(a.keys.claim("lobby")).isFalse();
    gate.close();
  }

  @Test
  void aPodThatHearsNothingStartsNoHandlerAndKeepsItsKeysIfTheyTurnOutSafe() {
    BrokerLink link = rig.link();
    RoomService a = rooms("a", options -> options.uri(link.uri()).keyLease(LEASE));
    a.keys.claim("lobby");

    link.stall();
    eventually().until(() -> !a.keys.owns("lobby"));
    link.restore();

    assertThat(roomsClient().withTimeout(LONG).say("lobby", "x")).isEqualTo("a");
    assertThat(a.lost).isEmpty();
  }

  @Test
  void aFullOrDrainingPodTakesNoNewKeyAndServesThoseThatItHas() {
    RoomService full = rooms("full", options -> options.maxKeys(1));
    RoomService shut = rooms("shut");
    RoomService draining = rooms("draining");
    shut.runtime.acceptWhile("Rooms.join", () -> false);
    List.of(full, shut, draining).forEach(pod -> pod.keys.claim(pod.runtime.hostId()));
    servers.get("draining").drain();
    RoomsClient client = roomsClient();

    assertThat(refusalOf(() -> client.withTimeout(Duration.ofMillis(500)).join("new", "x")))
        .hasMessageContaining("OVERLOADED");
    assertThatThrownBy(() -> full.keys.claim("new")).hasMessageContaining("maxKeys");
    assertThatThrownBy(() -> draining.keys.claim("new")).hasMessageContaining("draining");
    servers.keySet().forEach(name -> assertThat(client.join(name, "x")).isEqualTo(name));
    rooms("free");
    assertThat(many(6, i -> client.join("new" + i, "x"))).containsOnly("free");

    servers.get("draining").close();
    assertThat(client.join("draining", "x")).isEqualTo("free");
    assertThat(draining.lost).isEmpty();
  }

  @Test
  void aRequestThatAnInterceptorRefusesClaimsNothing() {
    RoomService a =
        rooms(
            "a",
            options ->
                options.serverInterceptor(
                    call -> {
                      throw new RpcStatusException(403, "FORBIDDEN", "no");
                    }));

    assertThatThrownBy(() -> roomsClient().join("lobby", "x")).hasMessageContaining("FORBIDDEN");

    assertThat(a.keys.keys()).isEmpty();
  }
}
