package dev.podrpc.internal.flow;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.Slice;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of one stream. It takes items from the user's source while the receiver has
 * credit. It keeps them until they are written or, if the stream can resume, until they have
 * arrived. Its owner decides when it ends.
 */
public final class ItemSender<T extends @Nullable Object> {
  private static final long KEEP_ALIVE_NANOS = SECONDS.toNanos(3);
  private static final long MAX_SILENCE_NANOS = SECONDS.toNanos(20);
  private static final int MAX_UNWRITTEN_BYTES = 256 * 1024;

  /** The call that the stream belongs to. It is never called under the sender's lock. */
  public interface Owner<T extends @Nullable Object> {
    /** Returns null if the item is not to be sent, in which case the owner ends the stream. */
    @Nullable Slice encode(T item);

    /** The source has no more items. {@code failure} is null if it ended normally. */
    void onSourceEnded(@Nullable Throwable failure);

    /** None of the user's code works for this stream any more. */
    void onSourceStopped();

    /** The owner must {@link #abort} the stream. */
    void onReceiverGone();

    /** The stream has ended, and nothing of it will be sent again. This is called once. */
    void onOver();
  }

  /**
   * What a sender is joined to.
   *
   * @param memory what the items that it keeps count against
   * @param threads run the user's source
   */
  public record Wiring<T extends @Nullable Object>(
      Owner<T> owner,
      Exchange.ItemOutlet outlet,
      Credit credit,
      Duration resumeTimeout,
      Scheduler scheduler,
      ByteBudget memory,
      Executor threads) {}

  /** Takes items from one kind of source. */
  interface Producer {
    void start();

    /** The stream may have room again. It must not block. */
    void resume();

    /** Releases the source. It runs the user's code. */
    void stop();
  }

  /** Stands in until there is a source. */
  private record NoProducer() implements Producer {
    @Override
    public void start() {}

    @Override
    public void resume() {}

    @Override
    public void stop() {}
  }

  private enum State {
    SENDING,
    /** The items that are left are still to be sent, and then the end or the reply. */
    FINISHED,
    ABORTED
  }

  private final Wiring<T> wiring;
  private final Scheduler scheduler;
  private final AtomicBoolean waitsForMemory = new AtomicBoolean();

  // It is changed only under the lock.
  private volatile Producer producer = new NoProducer();

  @GuardedBy("this")
  private final KeptItems kept;

  @GuardedBy("this")
  private State state = State.SENDING;

  @GuardedBy("this")
  private int lastItemBytes;

  @GuardedBy("this")
  private long maxItems;

  @GuardedBy("this")
  private long maxBytes;

  @GuardedBy("this")
  private long heardAt;

  @GuardedBy("this")
  private boolean hasRejoinedUnheard;

  @GuardedBy("this")
  private boolean writeIsDue;

  @GuardedBy("this")
  private boolean isOver;

  @GuardedBy("this")
  private Frame.@Nullable Message reply;

  @GuardedBy("this")
  private @Nullable Future<?> timer;

  public ItemSender(Wiring<T> wiring) {
    this.wiring = wiring;
    scheduler = wiring.scheduler();
    kept = new KeptItems(wiring.memory());
    maxItems = wiring.credit().items();
    maxBytes = wiring.credit().bytes();
    heardAt = scheduler.now();
  }

  /** Whether {@link #read} takes a value. */
  public static boolean isSource(@Nullable Object value) {
    return value instanceof Stream<?> || value instanceof Flow.Publisher<?>;
  }

  /**
   * Begins to show that it is alive. The receiver cannot give credit until it has had a frame, so
   * one is sent even if no item comes in time.
   */
  public synchronized void start(Duration firstFrameWithin) {
    heardAt = scheduler.now();
    if (firstFrameWithin.isZero()) {
      keepAlive();
    } else {
      schedule(firstFrameWithin.toNanos());
    }
  }

  /**
   * Begins to take the items of a {@link Stream} or a {@link Flow.Publisher} of {@code T}. If the
   * stream has ended already, it only releases the source, and returns false.
   */
  @SuppressWarnings("unchecked")
  public boolean read(Object source) {
    Producer made =
        source instanceof Stream<?> stream
            ? new BlockingProducer<>((Stream<? extends T>) stream, this, wiring)
            : new FlowProducer<>((Flow.Publisher<? extends T>) source, this, wiring);
    boolean isWanted;
    synchronized (this) {
      isWanted = state == State.SENDING;
      producer = isWanted ? made : producer;
    }
    if (isWanted) {
      made.start();
    } else {
      wiring.threads().execute(made::stop);
    }
    return isWanted;
  }

  public void onCredit(Credit given) {
    synchronized (this) {
      heardAt = scheduler.now();
      maxItems = Math.max(maxItems, given.items());
      maxBytes = Math.max(maxBytes, given.bytes());
      if (wiring.outlet().isResumable()) {
        kept.dropUpTo(given.received());
      }
      hasRejoinedUnheard = false;
      if (given.wantsRepeat()) {
        repeat();
      }
      notifyAll();
    }
    producer.resume();
  }

  /**
   * Sends again whatever may not have arrived. The receiver gets its whole time again, since it may
   * have lost the broker later.
   */
  public synchronized void onRejoined() {
    if (!hasRejoinedUnheard) {
      hasRejoinedUnheard = true;
      heardAt = scheduler.now();
    }
    repeat();
  }

  /** Sends what is left, and then the reply or, if there is none, word that the stream is whole. */
  public void finish(Frame.@Nullable Message last) {
    end(State.FINISHED, last);
  }

  /** Sends nothing more, because the receiver has it all or no longer listens. */
  public void abort() {
    end(State.ABORTED, null);
  }

  public synchronized boolean isAborted() {
    return state == State.ABORTED;
  }

  /** How many more items to ask the source for. Until one has shown their size, that is one. */
  long room() {
    long memory = wiring.memory().spare();
    long room = room(memory);
    if (memory <= 0 && room(1) > 0 && !waitsForMemory.getAndSet(true)) {
      wiring.memory().whenSpare(() -> scheduler.inBackground(this::memoryIsSpare));
    }
    return room;
  }

  /** The credit in items, until the first item has shown their size. After that it is zero. */
  synchronized long roomIfSizeIsUnknown() {
    return state == State.SENDING && kept.total() == 0 ? maxItems : 0;
  }

  /** Waits until there is room for an item. Returns false if the stream has ended. */
  synchronized boolean awaitRoom() throws InterruptedException {
    while (state == State.SENDING && room() <= 0) {
      wait();
    }
    return state == State.SENDING;
  }

  void add(T item) {
    Slice encoded = wiring.owner().encode(item);
    if (encoded != null) {
      append(encoded);
    }
  }

  private synchronized long room(long memory) {
    long spareBytes =
        Math.min(
            Math.min(memory, MAX_UNWRITTEN_BYTES - kept.unwrittenBytes()),
            maxBytes < 0 ? Long.MAX_VALUE : maxBytes - kept.totalBytes());
    return state != State.SENDING || spareBytes <= 0
        ? 0
        : Math.min(
            maxItems - kept.total(), lastItemBytes == 0 ? 1 : 1 + spareBytes / lastItemBytes);
  }

  @GuardedBy("this")
  private void repeat() {
    if (!isOver && wiring.outlet().isResumable()) {
      kept.rewind();
      write();
    }
  }

  private void memoryIsSpare() {
    waitsForMemory.set(false);
    synchronized (this) {
      notifyAll();
    }
    producer.resume();
  }

  private synchronized void append(Slice item) {
    if (state == State.SENDING) {
      kept.add(item);
      lastItemBytes = item.length();
      write();
    }
  }

  private void end(State last, Frame.@Nullable Message message) {
    boolean stopsSource;
    boolean becomesOver;
    synchronized (this) {
      if (isOver || state == last) {
        return;
      }
      stopsSource = state == State.SENDING && !(producer instanceof NoProducer);
      becomesOver = last == State.ABORTED || !wiring.outlet().isResumable();
      state = last;
      keep(message);
      isOver = becomesOver;
      if (isOver && timer != null) {
        timer.cancel(false);
      }
      if (last == State.ABORTED) {
        kept.dropUpTo(kept.total());
      } else {
        write();
      }
      notifyAll();
    }
    if (stopsSource) {
      wiring.threads().execute(producer::stop);
    }
    if (becomesOver) {
      wiring.owner().onOver();
    }
  }

  /** Replaces the reply, which counts against the memory as items do. */
  @GuardedBy("this")
  private void keep(Frame.@Nullable Message message) {
    if (reply != null) {
      wiring.memory().release(reply.bytes().length);
    }
    reply = message;
    if (message != null) {
      wiring.memory().acquire(message.bytes().length);
    }
  }

  @GuardedBy("this")
  private void write() {
    if (!writeIsDue) {
      writeIsDue = true;
      wiring
          .outlet()
          .sendWhenReady(
              () -> {
                Frame.Items frame = takeFrame();
                producer.resume();
                return frame;
              });
    }
  }

  private synchronized Frame.@Nullable Items takeFrame() {
    writeIsDue = false;
    if (state == State.ABORTED) {
      return null;
    }
    Frame.Items frame =
        new Frame.Items(kept.written(), kept.takeUnwritten(), state == State.FINISHED, reply);
    if (!wiring.outlet().isResumable()) {
      kept.dropUpTo(kept.total());
      keep(null);
    }
    notifyAll();
    return frame;
  }

  private synchronized void schedule(long nanos) {
    if (!isOver) {
      timer = scheduler.at(scheduler.now() + nanos, this::keepAlive);
    }
  }

  private synchronized void keepAlive() {
    long silence = scheduler.now() - heardAt - scheduler.pausedSince(heardAt);
    boolean isGone =
        wiring.outlet().isResumable()
            ? silence > MAX_SILENCE_NANOS / 2 + wiring.resumeTimeout().toNanos()
            : silence > MAX_SILENCE_NANOS || wiring.outlet().isOrphaned();
    if (isGone) {
      scheduler.inBackground(wiring.owner()::onReceiverGone);
    } else if (!isOver) {
      write();
      schedule(KEEP_ALIVE_NANOS);
    }
  }
}
