package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.wire.PodReport;
import dev.podrpc.internal.wire.WireException;
import dev.podrpc.internal.wire.WireFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Collects the reports of a queue's pods. Nobody knows their number, so it listens until they stop.
 */
final class PodSearch implements Response {
  private static final long QUIET_NANOS = MILLISECONDS.toNanos(500);
  private static final int MAX_PODS = 100_000;

  private final Attempt<List<PodReport>> attempt;

  @GuardedBy("this")
  private final List<PodReport> reports = new ArrayList<>();

  @GuardedBy("this")
  private @Nullable Future<?> timer;

  PodSearch(Attempt<List<PodReport>> attempt) {
    this.attempt = attempt;
  }

  @Override
  public synchronized void onFrame(Frame frame) {
    WireFormat format = attempt.shared().format();
    byte[] message = ((Frame.Message) frame).bytes();
    try {
      format
          .tryRead(format.readReply(message), PodReport.class)
          .filter(report -> reports.size() < MAX_PODS)
          .ifPresent(reports::add);
    } catch (WireException e) {
      attempt.replied(message);
      return;
    }
    awaitQuiet();
  }

  /** If no pod is bound, or none answers, there are no live pods. */
  @Override
  public void onClosed(Ending why) {
    if (why instanceof Ending.Plain) {
      finish();
    } else {
      attempt.closed(why);
    }
  }

  @Override
  public synchronized void discard() {
    if (timer != null) {
      timer.cancel(false);
    }
  }

  private synchronized void awaitQuiet() {
    discard();
    Scheduler scheduler = attempt.shared().scheduler();
    long since = scheduler.now();
    timer = scheduler.at(since + QUIET_NANOS, () -> onQuiet(since));
  }

  /** After a pause of this process, reports may have arrived that have not been read yet. */
  private void onQuiet(long since) {
    if (attempt.shared().scheduler().pausedSince(since) > 0) {
      awaitQuiet();
    } else {
      finish();
    }
  }

  private synchronized void finish() {
    discard();
    attempt.closeExchange();
    attempt.opened(
        Outcome.Succeeded.of(
            reports.stream().sorted(Comparator.comparing(PodReport::hostId)).toList()));
  }
}
