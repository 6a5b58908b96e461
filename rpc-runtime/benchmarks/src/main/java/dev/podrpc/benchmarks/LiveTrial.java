package dev.podrpc.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps a number of calls open, each of which sends a frame every 20 ms and gets it back. Their
 * frames are spread evenly over those 20 ms, and each is timed from when it was due.
 */
final class LiveTrial {
  private static final int FRAME_BYTES = 640;
  private static final long PERIOD_NANOS = MILLISECONDS.toNanos(20);
  private static final long LATE_NANOS = MILLISECONDS.toNanos(50);
  private static final int OPENED_AT_ONCE = 50;

  private final int count;
  private final long timedFrames;
  private final Semaphore returned = new Semaphore(0);
  private final AtomicLong late = new AtomicLong();
  private volatile long timedFrom;

  LiveTrial(int count, Duration time) {
    this.count = count;
    timedFrames = count * Math.max(1, time.toNanos() / PERIOD_NANOS);
  }

  /** Returns whether 99% of the frames were in time. It throws if one never comes back. */
  boolean run(MediaCaller caller) throws Exception {
    List<MediaCaller.LiveCall> calls = new ArrayList<>();
    while (calls.size() < count) {
      calls.add(caller.open(this::onFrame));
      if (calls.size() >= OPENED_AT_ONCE) {
        calls.get(calls.size() - OPENED_AT_ONCE).awaitOpen();
      }
    }
    for (MediaCaller.LiveCall call : calls) {
      call.awaitOpen();
    }
    int sent = send(calls);
    Contender.check(returned.tryAcquire(sent, 30, SECONDS));
    calls.forEach(MediaCaller.LiveCall::end);
    return !hasFailed();
  }

  /** Sends a quarter more frames first, untimed, while the last trial's calls end. */
  private int send(List<MediaCaller.LiveCall> calls) throws IOException {
    long untimed = timedFrames / 4;
    long start = System.nanoTime();
    timedFrom = start + untimed * PERIOD_NANOS / count;
    int sent = 0;
    for (; sent < untimed + timedFrames && !hasFailed(); sent++) {
      long due = start + sent * PERIOD_NANOS / count;
      Load.sleepUntil(due);
      calls.get(sent % count).send(ByteBuffer.allocate(FRAME_BYTES).putLong(due).array());
    }
    return sent;
  }

  private void onFrame(byte[] frame) {
    long due = ByteBuffer.wrap(frame).getLong();
    if (due - timedFrom >= 0 && System.nanoTime() - due >= LATE_NANOS) {
      late.incrementAndGet();
    }
    returned.release();
  }

  private boolean hasFailed() {
    return late.get() > timedFrames / 100;
  }
}
