package dev.podrpc.internal.flow;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Credit;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.wire.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of one stream. It takes items from the user's source while the receiver has
 * credit, and keeps them until they can be written. Its owner decides when it ends.
 */
public final class ItemSender<T extends @Nullable Object> {
  private static final long ANNOUNCE_NANOS = MILLISECONDS.toNanos(20);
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

    void onReceiverGone();
  }

  /**
   * What a sender is joined to. Its unwritten items count against {@code memory}, and {@code
   * threads} run the user's source.
   */
  public record Wiring<T extends @Nullable Object>(
      Owner<T> owner,
      Exchange.ItemOutlet outlet,
      Credit credit,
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

  private enum State {
    SENDING,
    /** What is unwritten is still to be sent, and then the end or the error. */
    FINISHED,
    ABORTED
  }

  private final Wiring<T> wiring;
  private final Scheduler scheduler;
  private final Producer producer;

  @GuardedBy("this")
  private State state = State.SENDING;

  @GuardedBy("this")
  private List<Slice> unwritten = new ArrayList<>();

  @GuardedBy("this")
  private long unwrittenBytes;

  @GuardedBy("this")
  private long items;

  @GuardedBy("this")
  private long bytes;

  @GuardedBy("this")
  private int lastItemBytes;

  @GuardedBy("this")
  private Credit credit;

  @GuardedBy("this")
  private long heardAt;

  @GuardedBy("this")
  private boolean writeIsDue;

  private final AtomicBoolean waitsForMemory = new AtomicBoolean();

  @GuardedBy("this")
  private Frame.@Nullable Message error;

  @GuardedBy("this")
  private @Nullable Future<?> timer;

  private ItemSender(Wiring<T> wiring, Function<ItemSender<T>, Producer> producers) {
    this.wiring = wiring;
    scheduler = wiring.scheduler();
    credit = wiring.credit();
    heardAt = scheduler.now();
    producer = producers.apply(this);
  }

  public static <T extends @Nullable Object> ItemSender<T> of(
      Stream<? extends T> source, Wiring<T> wiring) {
    return new ItemSender<>(wiring, sender -> new BlockingProducer<>(source, sender, wiring));
  }

  public static <T extends @Nullable Object> ItemSender<T> of(
      Flow.Publisher<? extends T> source, Wiring<T> wiring) {
    return new ItemSender<>(wiring, sender -> new FlowProducer<>(source, sender, wiring));
  }

  public void start() {
    // The receiver cannot give credit until it has had a frame, so one is sent even if no item
    // comes.
    schedule(ANNOUNCE_NANOS);
    producer.start();
  }

  public void onCredit(Credit given) {
    synchronized (this) {
      heardAt = scheduler.now();
      credit =
          new Credit(
              Math.max(credit.items(), given.items()), Math.max(credit.bytes(), given.bytes()));
      notifyAll();
    }
    producer.resume();
  }

  /** Sends what is left, and then the error or, if there is none, word that the stream is whole. */
  public void finish(Frame.@Nullable Message error) {
    end(State.FINISHED, error);
  }

  /** Sends nothing more, because nobody listens. */
  public void abort() {
    end(State.ABORTED, null);
  }

  /** How many more items to ask the source for. Until one has shown their size, that is one. */
  long room() {
    long memory = wiring.memory().spare();
    long room = room(memory);
    // If it has unwritten items, the writer will wake it.
    if (memory <= 0 && isWrittenAndHasCredit() && !waitsForMemory.getAndSet(true)) {
      wiring.memory().whenSpare(() -> scheduler.inBackground(this::memoryIsSpare));
    }
    return room;
  }

  private synchronized long room(long memory) {
    long spareBytes =
        Math.min(
            Math.min(memory, MAX_UNWRITTEN_BYTES - unwrittenBytes),
            credit.bytes() < 0 ? Long.MAX_VALUE : credit.bytes() - bytes);
    return state != State.SENDING || spareBytes <= 0
        ? 0
        : Math.min(credit.items() - items, lastItemBytes == 0 ? 1 : 1 + spareBytes / lastItemBytes);
  }

  private synchronized boolean isWrittenAndHasCredit() {
    return unwritten.isEmpty() && room(1) > 0;
  }

  private void memoryIsSpare() {
    waitsForMemory.set(false);
    synchronized (this) {
      notifyAll();
    }
    producer.resume();
  }

  /** The credit in items, until the first item has shown their size. After that it is zero. */
  synchronized long roomIfSizeIsUnknown() {
    return state == State.SENDING && items == 0 ? credit.items() : 0;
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

  private synchronized void append(Slice item) {
    if (state == State.SENDING) {
      unwritten.add(item);
      unwrittenBytes += item.length();
      wiring.memory().acquire(item.length());
      bytes += item.length();
      lastItemBytes = item.length();
      items++;
      write();
    }
  }

  private void end(State last, Frame.@Nullable Message reply) {
    synchronized (this) {
      if (state != State.SENDING) {
        return;
      }
      state = last;
      error = reply;
      if (timer != null) {
        timer.cancel(false);
      }
      if (last == State.ABORTED) {
        dropUnwritten();
      } else {
        write();
      }
      notifyAll();
    }
    wiring.threads().execute(producer::stop);
  }

  @GuardedBy("this")
  private void write() {
    if (!writeIsDue) {
      writeIsDue = true;
      wiring
          .outlet()
          .sendWhenReady(
              () -> {
                List<Frame> frames = takeFrames();
                producer.resume();
                return frames;
              });
    }
  }

  private synchronized List<Frame> takeFrames() {
    writeIsDue = false;
    if (state == State.ABORTED) {
      return List.of();
    }
    Frame ready =
        new Frame.Items(
            items - unwritten.size(), unwritten, state == State.FINISHED && error == null);
    dropUnwritten();
    notifyAll();
    return error == null ? List.of(ready) : List.of(ready, error);
  }

  @GuardedBy("this")
  private void dropUnwritten() {
    wiring.memory().release(unwrittenBytes);
    unwritten = new ArrayList<>();
    unwrittenBytes = 0;
  }

  private synchronized void schedule(long nanos) {
    if (state == State.SENDING) {
      timer = scheduler.at(scheduler.now() + nanos, this::keepAlive);
    }
  }

  private synchronized void keepAlive() {
    long silence = scheduler.now() - heardAt - scheduler.pausedSince(heardAt);
    if (silence > MAX_SILENCE_NANOS || wiring.outlet().isOrphaned()) {
      scheduler.inBackground(wiring.owner()::onReceiverGone);
    } else if (state == State.SENDING) {
      write();
      schedule(KEEP_ALIVE_NANOS);
    }
  }
}
