package dev.podrpc.internal.contract;

/** The key of one call, and the queues among which it chooses. A bad key is refused here. */
public record KeyRoute(QueueNames queues, String key, KeyKind kind) {
  public KeyRoute {
    KeyNames.check(key);
  }
}
