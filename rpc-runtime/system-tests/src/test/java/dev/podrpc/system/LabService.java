package dev.podrpc.system;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

/** A {@link Lab} whose every method passes its text through a function of the test's. */
final class LabService implements Lab {
  final List<String> runs = new CopyOnWriteArrayList<>();

  private final UnaryOperator<String> behaviour;

  LabService(UnaryOperator<String> behaviour) {
    this.behaviour = behaviour;
  }

  @Override
  public String echo(String text) {
    runs.add(text);
    return behaviour.apply(text);
  }

  @Override
  public CompletableFuture<String> echoLater(String text) {
    return CompletableFuture.completedFuture(text).thenApply(this::echo);
  }

  @Override
  public String work(String text) {
    return echo(text);
  }

  @Override
  public CompletableFuture<String> workLater(String text) {
    return echoLater(text);
  }

  @Override
  public Item item(String name) {
    return new Item(echo(name), 1, List.of());
  }

  @Override
  public void store(Item item) {
    echo(item.name());
  }

  @Override
  public String session(String hostId, String text) {
    return hostId + ":" + echo(text);
  }

  @Override
  public CompletableFuture<String> sessionLater(String hostId, String text) {
    return CompletableFuture.completedFuture(session(hostId, text));
  }
}
