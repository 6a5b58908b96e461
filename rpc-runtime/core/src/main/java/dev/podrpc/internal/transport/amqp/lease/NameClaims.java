package dev.podrpc.internal.transport.amqp.lease;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.KeyLease;
import dev.podrpc.internal.transport.amqp.PodExchange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Claims and releases the names of a lease, on one connection.
 *
 * <p>A binding is not a lock, since any number of pods can make one. So a pod binds first, and then
 * checks that no other pod has. Of two pods that race, at least one sees the other. Each that does
 * withdraws, and tries again after a random pause. Only the reconnect loop's thread uses this.
 */
final class NameClaims {
  private static final long MAX_PAUSE_NANOS = MILLISECONDS.toNanos(50);

  private final LeaseLayout layout;
  private final Channel channel;
  private final Set<String> unwanted;

  // Each round of probes empties it.
  private final Set<String> returned = ConcurrentHashMap.newKeySet();
  private long rounds;

  /** {@code unwanted} is kept to the names that may be bound, and should not be. */
  NameClaims(LeaseLayout layout, Channel channel, Set<String> unwanted) {
    this.layout = layout;
    this.channel = channel;
    this.unwanted = unwanted;
    channel.addReturnListener(
        probe -> returned.add(probe.getProperties().getCorrelationId() + probe.getRoutingKey()));
  }

  /** Decides the claims, and removes each from the map as it does. */
  void claim(Map<String, Consumer<KeyLease.Claim>> open) throws IOException {
    for (long pause = MILLISECONDS.toNanos(2); !open.isEmpty(); ) {
      Set<String> free = withNoOtherHolder(open.keySet());
      for (String name : List.copyOf(open.keySet())) {
        if (free.contains(name)) {
          unwanted.add(name);
          layout.bind(channel, name);
        } else {
          open.remove(name).accept(KeyLease.Claim.TAKEN);
        }
      }
      for (String name : withNoOtherHolder(free)) {
        unwanted.remove(name);
        requireNonNull(open.remove(name)).accept(KeyLease.Claim.WON);
      }
      for (String name : open.keySet()) {
        release(name);
      }
      if (!open.isEmpty()) {
        pause = Math.min(MAX_PAUSE_NANOS, 2 * pause);
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(pause));
      }
    }
  }

  void release(String name) throws IOException {
    unwanted.add(name);
    layout.unbind(channel, name);
    unwanted.remove(name);
  }

  /** The broker returns a probe that reaches no lease, before it answers a later command. */
  private Set<String> withNoOtherHolder(Set<String> names) throws IOException {
    if (names.isEmpty()) {
      return Set.of();
    }
    String round = ++rounds + " ";
    AMQP.BasicProperties probe =
        new AMQP.BasicProperties.Builder()
            .type(PodExchange.PROBE)
            .correlationId(round)
            .headers(layout.probeHeaders())
            .build();
    for (String name : names) {
      channel.basicPublish(PodExchange.NAME, name, true, probe, new byte[0]);
    }
    channel.basicQos(0);
    Set<String> free =
        names.stream().filter(name -> returned.contains(round + name)).collect(Collectors.toSet());
    returned.clear();
    return free;
  }
}
