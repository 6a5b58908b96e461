package dev.podrpc.chaos;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.podrpc.RpcException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Threads that make every kind of call, into a ledger, until they are closed. */
final class Callers implements AutoCloseable {

  private static final int THREADS = 32;
  private static final int READERS = 2;
  private static final int KEY_USERS = 4;
  private static final int KEYS = 24;
  private static final String PADDING = "x".repeat(100_000);
  private static final int STREAM_LENGTH = 1000;

  private final Fleet fleet;
  private final NumberedClient client;
  private final NumberedEvents events;
  private final Ledger ledger;
  private final List<Thread> threads;
  private volatile boolean calling = true;

  Callers(Fleet fleet, NumberedClient client, NumberedEvents events, Ledger ledger, long seed) {
    this.events = events;
    this.fleet = fleet;
    this.client = client;
    this.ledger = ledger;
    List<Consumer<Random>> jobs = new ArrayList<>(Collections.nCopies(THREADS, this::call));
    jobs.addAll(Collections.nCopies(READERS, this::read));
    jobs.addAll(Collections.nCopies(KEY_USERS, this::useKeys));
    threads =
        IntStream.range(0, jobs.size())
            .mapToObj(i -> new Thread(() -> jobs.get(i).accept(new Random(seed + i))))
            .toList();
    threads.forEach(Thread::start);
  }

  /** Whether each kind of call, started after a {@link System#nanoTime} instant, has succeeded. */
  boolean haveAllSucceededSince(long instant) {
    return Stream.concat(
            Stream.of(
                "read",
                "write",
                "limited",
                "large",
                Ledger.ONE_WAY,
                Ledger.DELAYED,
                Ledger.EVENT,
                Ledger.SESSION),
            fleet.hostIds().stream())
        .allMatch(kind -> ledger.hasSucceededSince(instant, kind));
  }

  @Override
  public void close() throws InterruptedException {
    calling = false;
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private void read(Random random) {
    while (calling) {
      int first = random.nextInt(1_000_000);
      if (random.nextBoolean()) {
        ledger.stream("streams", first, STREAM_LENGTH, () -> client.count(first, STREAM_LENGTH));
      } else {
        ledger.stream(
            "two-way streams",
            first,
            STREAM_LENGTH,
            () -> client.mirror(IntStream.range(first, first + STREAM_LENGTH).boxed()));
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(20));
    }
  }

  /** Half of the keys are released now and then, so that new pods get keys too. */
  private void useKeys(Random random) {
    while (calling) {
      int index = random.nextInt(KEYS);
      String key = "key" + index;
      boolean thenRelease = index % 2 == 0 && random.nextInt(10) == 0;
      if (random.nextInt(4) == 0) {
        tryToClaim(fleet.hostIds().get(random.nextInt(Fleet.SIZE)), key);
      } else {
        ledger.call(
            Ledger.SESSION,
            number -> client.writeInSession(key, number, System.nanoTime(), thenRelease));
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(20));
    }
  }

  private void tryToClaim(String hostId, String key) {
    try {
      client.claim(hostId, key, System.nanoTime());
    } catch (RpcException e) {
      // The pod may be away. Its log says whether it got the key.
    }
  }

  private void call(Random random) {
    while (calling) {
      String hostId = fleet.hostIds().get(random.nextInt(Fleet.SIZE));
      boolean succeeded =
          switch (random.nextInt(50) == 0 ? random.nextInt(3, 8) : random.nextInt(3)) {
            case 0 -> ledger.call("read", client::read);
            case 1 -> ledger.call("write", client::write);
            case 3 -> ledger.call("limited", client::writeLimited);
            case 4 -> ledger.call("large", number -> client.writeLarge(number, PADDING));
            case 5 -> ledger.store(Ledger.ONE_WAY, client.after(Duration.ZERO)::write);
            case 6 -> ledger.store(Ledger.DELAYED, client.after(Duration.ofMillis(500))::write);
            case 7 -> ledger.store(Ledger.EVENT, events::happened);
            default -> ledger.call(hostId, number -> client.writeOnPod(hostId, number).join());
          };
      if (!succeeded) {
        // A refusal takes microseconds, and refusals alone would soon fill the ledger.
        LockSupport.parkNanos(MILLISECONDS.toNanos(100));
      }
    }
  }
}
