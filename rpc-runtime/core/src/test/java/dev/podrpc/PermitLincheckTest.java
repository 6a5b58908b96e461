package dev.podrpc;

import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Phase;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lincheck drives the threads through their interleavings. */
@Tag("slow")
class PermitLincheckTest {
  private static final int INTERLEAVINGS = 150;

  @Test
  void threadsAtTheEndOfACooldownGetExactlyTheProbes() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          BreakerRig rig = cooledDown(2);
          AtomicInteger permits = new AtomicInteger();
          Runnable ask =
              () -> permits.addAndGet(rig.breaker.admit(Purpose.CALL) instanceof Permit ? 1 : 0);

          together(ask, ask, ask);

          check(permits.get() == 2 && rig.transitions.size() == 2);
        });
  }

  @Test
  void aPermitThatIsSettledTwiceAtOnceFreesOneProbe() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          BreakerRig rig = cooledDown(1);
          Permit probe = rig.permit(Purpose.CALL);

          together(() -> probe.settle(Verdict.IGNORED), () -> probe.settle(Verdict.IGNORED));

          check(rig.breaker.admit(Purpose.CALL) instanceof Permit);
          check(rig.breaker.admit(Purpose.CALL) instanceof Admission.Rejection);
        });
  }

  @Test
  void racingFailuresOpenItExactlyOnce() {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          BreakerRig rig = new BreakerRig(BreakerPolicy.builder().consecutiveFailures(2));
          Runnable fail =
              () -> {
                if (rig.breaker.admit(Purpose.CALL) instanceof Permit permit) {
                  permit.settle(Verdict.FAILED);
                }
              };

          together(fail, fail, fail);

          check(rig.phase() == Phase.OPEN && rig.transitions.size() == 1);
        });
  }

  private static BreakerRig cooledDown(int probes) {
    BreakerRig rig = new BreakerRig(BreakerPolicy.builder().consecutiveFailures(1).probes(probes));
    rig.calls(1, Verdict.FAILED);
    rig.advance(Duration.ofSeconds(30));
    return rig;
  }

  private static void together(Runnable... tasks) {
    List<Thread> threads = new ArrayList<>();
    for (Runnable task : tasks) {
      threads.add(new Thread(task));
    }
    threads.forEach(Thread::start);
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Lincheck would have to instrument an assertion library. */
  private static void check(boolean holds) {
    if (!holds) {
      throw new AssertionError();
    }
  }
}
