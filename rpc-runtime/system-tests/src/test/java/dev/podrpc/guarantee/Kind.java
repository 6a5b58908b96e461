package dev.podrpc.guarantee;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows of the guarantee test. */
enum Kind {
  BLOCKING,
  ASYNCHRONOUS,
  PER_POD,
  SESSION,
  POOL,
  PACKED,
  LIMITED,
  LARGE,
  ONE_WAY,
  DELAYED,
  STREAMED,
  TWO_WAY,
  EVENT;

  private static final String PADDING = "x".repeat(100_000);

  /** Whether the call ends when the broker has the request, and not when it has run. */
  boolean isStored() {
    return this == ONE_WAY || this == DELAYED || this == EVENT;
  }

  /** Whether it is idempotent, for each of its forms. An event may always be handled again. */
  Stream<Boolean> forms() {
    return this == EVENT ? Stream.of(true) : Stream.of(true, false);
  }

  /** Whether only one pod can take the call. */
  boolean isForOnePod() {
    return this == PER_POD || this == SESSION;
  }

  boolean isStream() {
    return this == STREAMED || this == TWO_WAY;
  }

  /** Makes one call, and returns its answer, which should be its id. */
  String call(
      KindsClient client, KindsEvents events, String hostId, String id, boolean idempotent) {
    return switch (this) {
      case BLOCKING -> idempotent ? client.read(id, 50, "") : client.write(id, 50, "");
      case ASYNCHRONOUS ->
          (idempotent ? client.readLater(id, 50) : client.writeLater(id, 50)).join();
      case PER_POD -> idempotent ? client.readOnPod(hostId, id) : client.writeOnPod(hostId, id);
      case SESSION ->
          idempotent ? client.readInSession(Kinds.ROOM, id) : client.writeInSession(Kinds.ROOM, id);
      case POOL ->
          idempotent
              ? client.readInPool(Kinds.POOL, id, 50)
              : client.writeInPool(Kinds.POOL, id, 50);
      case PACKED -> {
        // Its neighbours are waiting at the same moment, so they share a message if they may.
        List<CompletableFuture<String>> calls =
            Stream.of(id, id + "b", id + "c", id + "d")
                .map(each -> idempotent ? client.readQuickly(each) : client.writeQuickly(each))
                .toList();
        yield calls.get(0).join();
      }
      case LIMITED -> idempotent ? client.readLimited(id, 60) : client.writeLimited(id, 60);
      case LARGE -> idempotent ? client.read(id, 20, PADDING) : client.write(id, 20, PADDING);
      case ONE_WAY, DELAYED -> {
        KindsClient.Delayed later = client.after(Duration.ofMillis(this == DELAYED ? 300 : 0));
        if (idempotent) {
          later.read(id, 50, "");
        } else {
          later.writeLimited(id, 60);
        }
        yield id;
      }
      case EVENT -> {
        events.happened(id);
        yield id;
      }
      case STREAMED -> {
        try (Stream<String> items = idempotent ? client.readItems(id) : client.writeItems(id)) {
          yield items.collect(Collectors.joining());
        }
      }
      case TWO_WAY -> {
        Stream<String> sent =
            id.chars()
                .mapToObj(Character::toString)
                .peek(each -> LockSupport.parkNanos(MILLISECONDS.toNanos(20)));
        try (Stream<String> items =
            idempotent ? client.readBothWays(id, sent) : client.writeBothWays(id, sent)) {
          yield items.collect(Collectors.joining());
        }
      }
    };
  }
}
