package dev.podrpc.internal.transport.amqp.consume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.rules.QueueNameRules;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.Urgency;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All the side queues that one served queue can have. There is one for each line and {@link
 * Urgency}. A line is the general one, that of one method, or that of one size of request.
 *
 * <p>They form a tree, and a queue is declared only after its parent. So a pod that starts can find
 * those that exist by asking for a few names. Users' brokers hold requests in these queues, so the
 * names are a stored format.
 */
final class SideQueueNames {
  private static final int SMALLEST_SIZE_BITS = 16;
  private static final int LARGEST_SIZE_BITS = 24;

  /**
   * One side queue. One with no {@code prefetch} holds nothing, and only shows that it has
   * children.
   */
  record Side(String name, int prefetch, @Nullable Side parent) {}

  private record Key(String line, Urgency urgency) {}

  private final Map<String, Side> byName = new HashMap<>();
  private final Map<Key, Side> byKey = new HashMap<>();
  private final Side root;

  SideQueueNames(Acceptor acceptor, long memory) {
    root = addLine(ServerExchange.GENERAL_LINE, rootOf(acceptor), acceptor.prefetch(), null);
    int ofParent = acceptor.address().isPool() ? 1 : 0; // A pool's queues expire unless consumed.
    Side methods = add(root.name() + ".method", ofParent, root);
    acceptor
        .lines()
        .forEach(
            (line, prefetch) ->
                addLine(
                    line,
                    methods.name() + "." + line.replaceAll("[^A-Za-z0-9]+", "-"),
                    prefetch,
                    methods));
    Side sizes = add(root.name() + ".size", ofParent, root);
    for (int bits = SMALLEST_SIZE_BITS; bits <= LARGEST_SIZE_BITS; bits++) {
      // One can run while the pod looks at the next.
      int prefetch = (int) Math.max(2, Math.min(acceptor.prefetch(), (memory / 2) >> bits));
      addLine(sizeLine(bits), sizes.name() + "." + sizeLine(bits), prefetch, sizes);
    }
  }

  /** The side queue that exists if any does. Every pod that knows side queues consumes it. */
  static String rootOf(Acceptor acceptor) {
    return acceptor.address().queue() + ".podrpc-wait";
  }

  Side root() {
    return root;
  }

  @Nullable Side named(String name) {
    return byName.get(name);
  }

  List<Side> childrenOf(Side parent) {
    return byName.values().stream().filter(side -> parent.equals(side.parent())).toList();
  }

  /**
   * A large request waits with others of its size, unless pods take even fewer from its own line.
   */
  Side of(String line, ServerExchange request) {
    Urgency urgency = Urgency.of(request);
    Side own = requireNonNull(byKey.get(new Key(line, urgency)));
    int bytes = request.request().length;
    if (bytes <= PodMemory.SMALL_BYTES) {
      return own;
    }
    int bits = Math.min(LARGEST_SIZE_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(bytes - 1));
    Side bySize = requireNonNull(byKey.get(new Key(sizeLine(bits), urgency)));
    return bySize.prefetch() < own.prefetch() || line.equals(ServerExchange.GENERAL_LINE)
        ? bySize
        : own;
  }

  private static String sizeLine(int bits) {
    return (1 << (bits - 10)) + "k";
  }

  private Side addLine(String line, String name, int prefetch, @Nullable Side parent) {
    Side stored = add(name, prefetch, parent);
    for (Urgency urgency : Urgency.values()) {
      String suffix = urgency.name().replaceFirst("SECONDS_(.*)", "$1s").toLowerCase(Locale.ROOT);
      byKey.put(
          new Key(line, urgency),
          urgency == Urgency.STORED ? stored : add(name + "." + suffix, prefetch, stored));
    }
    return stored;
  }

  /** A name that would be too long has a hash in place of what follows the root's name. */
  private Side add(String name, int prefetch, @Nullable Side parent) {
    Side top = parent;
    while (top != null && top.parent() != null) {
      top = top.parent();
    }
    String fitting =
        top == null || QueueNameRules.bytes(name) <= QueueNameRules.MAX_BYTES
            ? name
            : top.name() + "." + UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    return byName.computeIfAbsent(fitting, absent -> new Side(fitting, prefetch, parent));
  }
}
