package dev.podrpc.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.BreakerState;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.system.RoomService;
import dev.podrpc.system.RoomsClient;
import dev.podrpc.system.RoomsServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How a call waits for the owner of its key, on a fake clock. */
class KeyTimingTest {
  @RegisterExtension final World world = new World();
  private final RoomService a = pod("a");
  private final RoomService b = pod("b");
  private final RpcRuntime caller = world.runtime(options -> options);
  private final RoomsClient client = new RoomsClient(caller);

  @Test
  void callsForAnOwnerThatStaysAwayFailAtTheirDeadlineAndOpenNoBreaker() {
    ownerIsAway();
    b.keys.claim("other");

    List<CompletableFuture<String>> calls =
        IntStream.range(0, 10).mapToObj(i -> client.sayLater("lobby", "x")).toList();
    world.clock.advance(2900);
    assertThat(calls).noneMatch(Future::isDone);
    world.clock.advance(200);

    assertThat(calls).map(World::failureOf).hasOnlyElementsOfType(TargetUnavailableException.class);
    assertThat(a.runs).containsExactly("first");
    assertThat(caller.health().breakers().values()).containsOnly(BreakerState.CLOSED);
    assertThat(say("other", "x")).isCompletedWithValue("b");
  }

  @Test
  void aWaitingCallFollowsItsKeyToANewOwner() {
    MemoryLease lease = ownerIsAway();
    CompletableFuture<String> call = client.sayLater("lobby", "x");
    world.clock.advance(1100);

    lease.expire();
    b.keys.claim("lobby");
    world.clock.advance(250);

    assertThat(call).isCompletedWithValue("b");
    assertThat(a.lost).containsExactly("lobby");
  }

  @Test
  void cancellingOrClosingEndsACallThatWaitsForAnOwner() {
    MemoryLease lease = ownerIsAway();
    CompletableFuture<String> cancelled = client.sayLater("lobby", "cancelled");
    CompletableFuture<String> closed = client.sayLater("lobby", "closed");
    world.clock.advance(600);

    cancelled.cancel(true);
    caller.close();
    lease.isAway = false;
    world.clock.advance(600);

    assertThat(World.failureOf(closed)).isInstanceOf(BrokerUnavailableException.class);
    assertThat(a.runs).containsExactly("first");
  }

  private MemoryLease ownerIsAway() {
    a.keys.claim("lobby");
    assertThat(say("lobby", "first")).isCompletedWithValue("a");
    MemoryLease lease = world.broker.leases.values().iterator().next();
    lease.isAway = true;
    return lease;
  }

  private CompletableFuture<String> say(String room, String text) {
    CompletableFuture<String> call = client.sayLater(room, text);
    world.clock.runAll();
    return call;
  }

  private RoomService pod(String hostId) {
    RoomService service =
        new RoomService(world.runtime(options -> options.hostId(hostId)), text -> text);
    service.runtime.serve(RoomsServer.bind(service));
    return service;
  }
}
