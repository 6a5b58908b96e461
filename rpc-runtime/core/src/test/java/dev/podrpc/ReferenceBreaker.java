package dev.podrpc;

import dev.podrpc.internal.breaker.Phase;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The breaker's rules, written as plainly as they can be, with lists and no thought for threads.
 */
final class ReferenceBreaker {
  /** Times are seconds. A window is 10 long, so that its buckets are exact. Zero is "no rule". */
  record Policy(
      int run,
      int ratePercent,
      int minimumCalls,
      int slow,
      int percentile,
      int limit,
      int cooldown,
      int backoff,
      int probes,
      int interval) {
    static final int WINDOW = 10;
    static final int MAX_COOLDOWN = 40;
  }

  record Ticket(Purpose purpose, int era, long start, boolean counts, int order) {}

  private record Ended(long at, Verdict verdict, long duration) {}

  private final Policy policy;
  private final List<Verdict> run = new ArrayList<>();
  private final List<Ended> history = new ArrayList<>();
  private final List<Ticket> answered = new ArrayList<>();
  private int issued;
  private Phase phase = Phase.CLOSED;
  private boolean held;
  private boolean byWork;
  private int era;
  private long cooldown;
  private long openUntil;
  private long nextProbe;
  private int probesOut;
  private int probesGood;
  long now;

  ReferenceBreaker(Policy policy) {
    this.policy = policy;
  }

  Phase phase() {
    if (phase == Phase.OPEN && !held && now >= openUntil) {
      enter(Phase.HALF_OPEN);
    }
    return phase;
  }

  Optional<Ticket> admit(Purpose purpose) {
    if (phase() == Phase.OPEN) {
      return held && purpose == Purpose.HEALTH
          ? Optional.of(new Ticket(purpose, era, now, false, ++issued))
          : Optional.empty();
    }
    boolean counts =
        purpose == Purpose.CALL || (purpose == Purpose.PING && (phase == Phase.CLOSED || !byWork));
    if (counts && phase == Phase.HALF_OPEN) {
      if (probesOut + probesGood == policy.probes() || now < nextProbe) {
        return Optional.empty();
      }
      probesOut++;
      nextProbe = now + policy.interval();
    }
    return Optional.of(new Ticket(purpose, era, now, counts, ++issued));
  }

  void settle(Ticket ticket, Verdict given) {
    if (!ticket.counts() || ticket.era() != era) {
      return;
    }
    boolean ping = ticket.purpose() == Purpose.PING;
    long duration = now - ticket.start();
    boolean slow = policy.slow() > 0 && duration > policy.slow();
    boolean slowProbe =
        phase == Phase.HALF_OPEN && policy.percentile() > 0 && duration > policy.limit();
    Verdict verdict = given;
    if (ping && given == Verdict.FAILED) {
      verdict = Verdict.UNREACHED;
    } else if (!ping && given == Verdict.SUCCESS && (slow || slowProbe)) {
      verdict = Verdict.FAILED;
    }
    if (phase == Phase.HALF_OPEN) {
      probeEnded(verdict);
    } else if (verdict != Verdict.IGNORED) {
      ended(ping, verdict, duration);
    }
  }

  void answered(Ticket ticket) {
    answered.add(ticket);
  }

  /**
   * A timeout is excused by an answer to a later call. A ping's is also excused by a later ping.
   */
  void timedOut(Ticket ticket) {
    boolean excused =
        answered.stream()
            .filter(other -> other.order() > ticket.order())
            .anyMatch(
                other ->
                    other.purpose() == Purpose.CALL
                        || (other.purpose() == Purpose.PING && ticket.purpose() == Purpose.PING));
    settle(ticket, excused ? Verdict.IGNORED : Verdict.FAILED);
  }

  void succeededLate(Ticket ticket) {
    if (ticket.purpose() != Purpose.CALL || !ticket.counts()) {
      return;
    }
    if (phase == Phase.CLOSED && ticket.era() == era) {
      run.clear();
    } else if (phase == Phase.OPEN && !held && ticket.era() == era - 1) {
      enter(Phase.HALF_OPEN);
    }
  }

  void hold() {
    enter(Phase.OPEN);
    held = true;
  }

  void release() {
    if (held) {
      enter(Phase.HALF_OPEN);
      cooldown = policy.cooldown();
      byWork = true;
    }
  }

  private void probeEnded(Verdict verdict) {
    probesOut--;
    if (verdict == Verdict.SUCCESS && ++probesGood == policy.probes()) {
      enter(Phase.CLOSED);
    } else if (verdict == Verdict.FAILED || verdict == Verdict.UNREACHED) {
      open(
          Math.min(Policy.MAX_COOLDOWN, cooldown * policy.backoff()),
          byWork || verdict == Verdict.FAILED);
    }
  }

  private void ended(boolean ping, Verdict verdict, long duration) {
    if (verdict == Verdict.SUCCESS) {
      run.removeIf(earlier -> !ping || earlier == Verdict.UNREACHED);
    } else {
      run.add(verdict);
    }
    if (run.size() >= policy.run()) {
      open(policy.cooldown(), run.contains(Verdict.FAILED));
    } else if (!ping) {
      history.add(new Ended(now, verdict, duration));
      history.removeIf(old -> old.at() <= now - Policy.WINDOW);
      List<Verdict> bad =
          history.stream().map(Ended::verdict).filter(each -> each != Verdict.SUCCESS).toList();
      if (policy.ratePercent() > 0
          && history.size() >= policy.minimumCalls()
          && bad.size() * 100 >= policy.ratePercent() * history.size()) {
        open(policy.cooldown(), bad.contains(Verdict.FAILED) || run.contains(Verdict.FAILED));
      } else if (verdict != Verdict.UNREACHED && percentileIsOverLimit()) {
        open(policy.cooldown(), true);
      }
    }
  }

  /** The nearest-rank percentile of the sorted durations. */
  private boolean percentileIsOverLimit() {
    List<Long> sorted =
        history.stream()
            .filter(each -> each.verdict() != Verdict.UNREACHED)
            .map(Ended::duration)
            .sorted()
            .toList();
    return policy.percentile() > 0
        && sorted.size() >= policy.minimumCalls()
        && sorted.get((policy.percentile() * sorted.size() + 99) / 100 - 1) > policy.limit();
  }

  private void open(long time, boolean work) {
    enter(Phase.OPEN);
    cooldown = time;
    openUntil = now + time;
    byWork = work;
  }

  private void enter(Phase next) {
    phase = next;
    era++;
    held = false;
    run.clear();
    history.clear();
    probesOut = 0;
    probesGood = 0;
    nextProbe = now;
  }
}
