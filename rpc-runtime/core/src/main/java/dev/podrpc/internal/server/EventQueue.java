package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.EventDelivery;
import dev.podrpc.internal.transport.EventFeed;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The queue of one subscription, and the rules by which its events differ from calls: they are
 * routed by exchange and type, and one that fails is tried again or kept.
 */
public final class EventQueue {
  private static final Logger log = LoggerFactory.getLogger(EventQueue.class);

  /** Trying these again would not help. */
  private static final Set<String> FINAL =
      Set.of(
          ErrorReason.BAD_REQUEST.name(),
          ErrorReason.INVALID_FIELDS,
          ErrorReason.TOO_MANY_DELIVERIES.name());

  private record Key(String exchange, String type) {}

  private final Address address;
  private final List<Duration> retryDelays;
  private final Executor actions;

  // It is filled before the subscription starts. Events with no exchange use the empty one.
  private final Map<Key, ServerMethod> methods = new HashMap<>();

  // The program's code bounds this list.
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  EventQueue(Address address, List<Duration> retryDelays, Executor actions) {
    this.address = address;
    this.retryDelays = retryDelays;
    this.actions = actions;
  }

  public void onMissed(Runnable listener) {
    listeners.add(listener);
  }

  Address address() {
    return address;
  }

  /** Returns the method that has this exchange and type already, if one does. */
  @Nullable ServerMethod add(String exchange, ServerMethod method) {
    methods.putIfAbsent(new Key("", method.descriptor().eventType()), method);
    return methods.putIfAbsent(new Key(exchange, method.descriptor().eventType()), method);
  }

  @Nullable ServerMethod find(EventDelivery event, String type) {
    return methods.get(new Key(event.source(), type));
  }

  EventFeed feed() {
    return new EventFeed(
        methods.keySet().stream()
            .map(Key::exchange)
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toSet()),
        () -> listeners.forEach(listener -> actions.execute(() -> tell(listener))));
  }

  /** Decides what becomes of an event that has ended in an error. */
  void onFailure(EventDelivery event, Answer answer, Answers.Shared shared) {
    ErrorBody error =
        shared.format().readError(shared.format().readReply(requireNonNull(answer.reply())));
    int retries = event.retries();
    if (!address.isPerPod() && !FINAL.contains(error.reason()) && retries < retryDelays.size()) {
      event.retryAfter(retryDelays.get(retries));
      shared.metrics().count("podrpc.events.retried", address.queue());
      return;
    }
    if (!address.isPerPod()) {
      String reason =
          error.reason() + ": " + (answer.cause() != null ? answer.cause() : error.message());
      log.warn("An event is put in {}.failed: {}", address.queue(), Text.oneLine(reason));
      event.keepAsFailed(Text.shorten(reason));
    }
    shared.metrics().count("podrpc.events.failed", address.queue());
  }

  private static void tell(Runnable listener) {
    try {
      listener.run();
    } catch (Throwable thrown) {
      log.warn("A listener of onMissed threw", thrown);
    }
  }
}
