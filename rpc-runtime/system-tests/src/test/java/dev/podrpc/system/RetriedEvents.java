package dev.podrpc.system;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** A subscriber that fails the first time that it sees each event. */
final class RetriedEvents implements CallEvents {
  final Set<String> failed = ConcurrentHashMap.newKeySet();
  final Set<String> handled = ConcurrentHashMap.newKeySet();
  private final UnaryOperator<String> first;

  /** {@code first} runs at the start of each try. */
  RetriedEvents(UnaryOperator<String> first) {
    this.first = first;
  }

  /** Returns the ids of the events, once the broker has confirmed them all. */
  static List<String> publish(RpcRuntime publisher, int count) {
    CallEvents events = new CallEventsPublisher(publisher);
    List<String> ids = LabTest.many(count, String::valueOf);
    ids.stream().map(events::callRinging).toList().forEach(CompletableFuture::join);
    return ids;
  }

  @Override
  public void hungUp(Call call) {
    if (failed.add(first.apply(call.id()))) {
      throw new RpcStatusException(503, "LATER", "");
    }
    handled.add(call.id());
  }

  @Override
  public CompletableFuture<Void> callRinging(String id) {
    hungUp(new Call(id, ""));
    return CompletableFuture.completedFuture(null);
  }
}
