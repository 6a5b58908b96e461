package dev.podrpc.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Runs the shedder in a simulation of one pod, on a fake clock with steps of a millisecond. */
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
    long work = random.nextInt(10, 1400) * MILLI;
    int size = random.nextInt(1, HANDLERS * (int) ((TIMEOUT - 30 * MILLI) / work) + 1);

    Totals totals = simulate(work, 1, millis -> size);

    assertThat(totals.succeeded()).isEqualTo(size);
    assertThat(totals.refused()).isZero();
  }

  @Test
  void aHastyCallThatFailsBehindABurstDoesNotGetTheBurstRefused() {
    LoadShedder shedder = new LoadShedder(0);
    shedder.sawBusy(5000 * MILLI);

    assertThat(shedder.decide(4500 * MILLI, 5000 * MILLI, MILLI, 5000 * MILLI))
        .isEqualTo(LoadShedder.Decision.EXPIRED);

    assertThat(shedder.decide(0, 30_000 * MILLI, MILLI, 5001 * MILLI))
        .isEqualTo(LoadShedder.Decision.RUN);
  }

  @Test
  void justAfterAnOverloadARequestThatWasOnlySlowToArriveIsRun() {
    LoadShedder shedder = new LoadShedder(0);
    shedder.sawBusy(3000 * MILLI);
    shedder.decide(0, TIMEOUT, MILLI, TIMEOUT);
    shedder.sawBusy(3200 * MILLI);

    assertThat(shedder.decide(3100 * MILLI, 3100 * MILLI + TIMEOUT, MILLI, 3500 * MILLI))
        .isEqualTo(LoadShedder.Decision.REFUSE);
    assertThat(shedder.decide(3300 * MILLI, 3300 * MILLI + TIMEOUT, MILLI, 3500 * MILLI))
        .isEqualTo(LoadShedder.Decision.RUN);
  }

  private static Totals simulate(long work, int millis, IntUnaryOperator arrivals) {
    LoadShedder shedder = new LoadShedder(0);
    Queue<Long> queue = new ArrayDeque<>();
    Queue<Long> busyUntil = new ArrayDeque<>();
    List<Long> waits = new ArrayList<>();
    int refused = 0;
    int late = 0;
    for (int step = 0; step < millis || !queue.isEmpty(); step++) {
      long now = step * MILLI;
      queue.addAll(Collections.nCopies(step < millis ? arrivals.applyAsInt(step) : 0, now));
      if (busyUntil.size() == HANDLERS) {
        shedder.sawBusy(now);
      }
      busyUntil.removeIf(end -> end <= now);
      while (!queue.isEmpty() && busyUntil.size() < HANDLERS) {
        long sentAt = queue.remove();
        if (shedder.decide(sentAt, sentAt + TIMEOUT, work, now) != LoadShedder.Decision.RUN) {
          refused++;
          continue;
        }
        busyUntil.add(now + work);
        late += now + work > sentAt + TIMEOUT ? 1 : 0;
        waits.add(now - sentAt);
      }
    }
    Collections.sort(waits);
    return new Totals(waits.size() - late, refused, late, waits.get(waits.size() / 2));
  }
}
