package dev.podrpc.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Runs the shedder in a simulation of one line, on a fake clock with steps of a millisecond. */
class LoadShedderTest {
  private static final long MILLI = 1_000_000;
  private static final int HANDLERS = 64;
  private static final long TIMEOUT = 3000 * MILLI;

  private record Totals(int succeeded, int refused, int late, long medianWait) {}

  @Property(seed = "20261226", tries = 20)
  void sustainedOverloadKeepsNineTenthsOfCapacityAndAShortWait(@ForAll long seed) {
    Random random = new Random(seed);
    long work = random.nextInt(100, 1000) * MILLI;
    double capacityPerMilli = (double) HANDLERS * MILLI / work;
    double rate = capacityPerMilli * random.nextDouble(1.2, 5);

    Totals totals =
        simulate(work, 60_000, millis -> (int) rate + (random.nextDouble() < rate % 1 ? 1 : 0));

    assertThat(totals.succeeded()).isGreaterThan((int) (0.9 * capacityPerMilli * 60_000));
    assertThat(totals.late()).isZero();
    assertThat(totals.medianWait()).isLessThan(TIMEOUT / 4);
  }

  @Property(seed = "20261226", tries = 100)
  void aBurstThatCanFinishIsNeverRefused(@ForAll long seed) {
    Random random = new Random(seed);
    long work = random.nextInt(80, 1400) * MILLI;
    int size = random.nextInt(1, HANDLERS * (int) ((TIMEOUT - 30 * MILLI) / work) + 1);

    Totals totals = simulate(work, 1, millis -> size);

    assertThat(totals.succeeded()).isEqualTo(size);
    assertThat(totals.refused()).isZero();
  }

  @Test
  void anOverloadRefusesNoRequestThatStillHasTime() {
    LoadShedder shedder = new LoadShedder(0);

    assertThat(shedder.decide(0, TIMEOUT, MILLI, true, TIMEOUT))
        .isEqualTo(LoadShedder.Decision.EXPIRED);
    assertThat(shedder.isOverloaded(3500 * MILLI)).isTrue();
    assertThat(shedder.decide(1000 * MILLI, 1000 * MILLI + TIMEOUT, MILLI, true, 3500 * MILLI))
        .isEqualTo(LoadShedder.Decision.RUN);
    assertThat(shedder.isOverloaded(4001 * MILLI)).isFalse();
  }

  private static Totals simulate(long work, int millis, IntUnaryOperator arrivals) {
    LoadShedder shedder = new LoadShedder(0);
    Deque<Long> queue = new ArrayDeque<>();
    Queue<Long> busyUntil = new ArrayDeque<>();
    List<Long> waits = new ArrayList<>();
    int refused = 0;
    int late = 0;
    for (int step = 0; step < millis || !queue.isEmpty(); step++) {
      long now = step * MILLI;
      queue.addAll(Collections.nCopies(step < millis ? arrivals.applyAsInt(step) : 0, now));
      busyUntil.removeIf(end -> end <= now);
      while (!queue.isEmpty()
          && shedder.decide(queue.peek(), queue.peek() + TIMEOUT, work, true, now)
              != LoadShedder.Decision.RUN) {
        queue.remove();
        refused++;
      }
      while (!queue.isEmpty() && busyUntil.size() < HANDLERS) {
        long sentAt = shedder.isOverloaded(now) ? queue.removeLast() : queue.remove();
        busyUntil.add(now + work);
        late += now + work > sentAt + TIMEOUT ? 1 : 0;
        waits.add(now - sentAt);
      }
    }
    Collections.sort(waits);
    return new Totals(waits.size() - late, refused, late, waits.get(waits.size() / 2));
  }
}
