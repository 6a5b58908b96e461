package dev.podrpc.system;

import dev.podrpc.RpcPools;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSessions;
import dev.podrpc.RpcStatusException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A pod of {@link Rooms}. It is public for the tests of the engine. */
public final class RoomService implements Rooms {
  public final List<String> runs = new CopyOnWriteArrayList<>();
  public final List<String> lost = new CopyOnWriteArrayList<>();
  public final RpcRuntime runtime;
  public final RpcSessions keys;
  public final RpcPools pools;
  private final UnaryOperator<String> behaviour;

  public RoomService(RpcRuntime runtime, UnaryOperator<String> behaviour) {
    this.runtime = runtime;
    this.behaviour = behaviour;
    keys = runtime.sessions(Rooms.class);
    pools = runtime.pools(Rooms.class);
    keys.onLost(lost::add);
  }

  @Override
  public String join(String room, String text) {
    return say(room, text);
  }

  @Override
  public String say(String room, String text) {
    runs.add(text);
    if (behaviour.apply(text).equals("leave")) {
      keys.release(room);
    }
    return runtime.hostId();
  }

  @Override
  public CompletableFuture<String> sayLater(String room, String text) {
    return CompletableFuture.completedFuture(say(room, text));
  }

  @Override
  public String call(UUID id) {
    return say(id.toString(), "call");
  }

  @Override
  public void note(String room, String text) {
    say(room, text);
  }

  @Override
  public Stream<String> talk(String room, Stream<String> words) {
    return words.map(word -> runtime.hostId() + ":" + word);
  }

  @Override
  public String score(String model, String text) {
    if (text.equals("fail")) {
      throw new RpcStatusException(503, "BROKEN", "the model is broken");
    }
    return say(model, text);
  }

  @Override
  public CompletableFuture<String> scoreLater(String model, String text) {
    return CompletableFuture.completedFuture(score(model, text));
  }

  @Override
  public String rate(String model) {
    return runtime.hostId();
  }

  @Override
  public String load(String model) {
    pools.join(model);
    return runtime.hostId();
  }
}
