package dev.podrpc.internal.flow;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.Slice;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of one stream. It keeps the items that have not been read, puts them in order,
 * gives the sender credit, and notices when the sender has gone.
 */
public final class ItemReceiver<T extends @Nullable Object> implements ItemSource<T> {
  private static final int WINDOW_ITEMS = 256;
  private static final Duration KEEP_ALIVE = Duration.ofSeconds(3);
  private static final long MAX_SILENCE_NANOS = SECONDS.toNanos(10);
  private static final long ASK_AGAIN_NANOS = MILLISECONDS.toNanos(400);

  /** The sender keeps items until it hears of them, so it soon hears of more than this. */
  private static final int MAX_UNREPORTED_BYTES = 4096;

  private static final long REPORT_NANOS = MILLISECONDS.toNanos(50);

  /** The call that the stream belongs to. It is never called under the receiver's lock. */
  public interface Owner<T extends @Nullable Object> {
    /** Runs on the reader's thread. What it throws goes to the reader. */
    T decode(Slice item);

    /** The sender has ended the stream with a reply. The owner must {@link #fail} the stream. */
    void onReply(Frame.Message reply);

    /**
     * The sender has broken the rules, or memory is full. The owner must {@link #fail} the stream.
     */
    void onBroken(String cause);

    /** The sender has not been heard from for too long. The owner must {@link #fail} the stream. */
    void onSenderGone();

    /** No more frames are wanted, for whatever reason. This is called once. */
    void onOver();
  }

  private final Owner<T> owner;
  private final Exchange.ItemInlet inlet;
  private final Scheduler scheduler;
  private final Duration resumeTimeout;
  private final ReceiveWindows.Window window;
  private volatile Runnable changed = () -> {};

  // The credit bounds the items.
  @GuardedBy("this")
  private final Queue<Slice> items = new ArrayDeque<>();

  @GuardedBy("this")
  private long received;

  @GuardedBy("this")
  private long unreportedBytes;

  @GuardedBy("this")
  private long readItems;

  @GuardedBy("this")
  private long readBytes;

  @GuardedBy("this")
  private int lastItemBytes;

  @GuardedBy("this")
  private Credit granted;

  @GuardedBy("this")
  private boolean readerWaits;

  @GuardedBy("this")
  private boolean readerHasWaited;

  @GuardedBy("this")
  private boolean wantsRepeat;

  /** Whether items were dropped for lack of memory, and are still to be asked for. */
  @GuardedBy("this")
  private boolean hasDropped;

  @GuardedBy("this")
  private long droppedAt;

  @GuardedBy("this")
  private boolean hasReportTimer;

  @GuardedBy("this")
  private long heardAt;

  @GuardedBy("this")
  private boolean isOver;

  @GuardedBy("this")
  private @Nullable Supplier<RuntimeException> failure;

  @GuardedBy("this")
  private @Nullable Future<?> timer;

  public ItemReceiver(
      Owner<T> owner,
      Exchange.ItemInlet inlet,
      ReceiveWindows windows,
      Duration resumeTimeout,
      Scheduler scheduler) {
    this.owner = owner;
    this.inlet = inlet;
    this.resumeTimeout = resumeTimeout;
    this.scheduler = scheduler;
    window = windows.open();
    granted = new Credit(WINDOW_ITEMS, window.bytes());
  }

  /** What the sender has been given. At first, the owner has to tell it. */
  public synchronized Credit credit() {
    return granted;
  }

  /** Gives the first credit to a sender that is known to be there. */
  public synchronized void invite() {
    if (!isOver) {
      heardAt = scheduler.now();
      keepTime();
    }
    tell(false);
  }

  /** Returns whether the reader has anything new. A keep-alive must not cost it a thread. */
  public boolean onItems(Frame.Items frame) {
    String fault;
    boolean isNext;
    boolean hasNewItems;
    synchronized (this) {
      if (isOver) {
        tell(false); // The sender has not heard of that yet.
        return false;
      }
      long before = received;
      fault = faultOf(frame);
      isNext = fault == null && add(frame);
      hasNewItems = received > before;
    }
    if (fault != null) {
      owner.onBroken(fault);
    } else if (isNext && frame.reply() != null) {
      owner.onReply(frame.reply());
    } else if (isNext && frame.isLast()) {
      end(null);
      return true;
    } else if (hasNewItems) {
      changed.run();
    }
    return hasNewItems;
  }

  /**
   * Asks for whatever may have been lost, until a frame comes that follows on. The sender gets its
   * whole time again, since it may have lost the broker later.
   */
  public synchronized void onRejoined() {
    if (!isOver && !wantsRepeat) {
      wantsRepeat = true;
      heardAt = scheduler.now();
      askForRepeat();
    }
  }

  /** Ends the stream with an error, which the reader gets after the items that have arrived. */
  public void fail(Supplier<RuntimeException> error) {
    end(error);
  }

  @Override
  public synchronized boolean isLive() {
    return !isOver;
  }

  @Override
  public void cancel() {
    cancel(ItemReceiver::closed);
  }

  /**
   * Drops what has not been read. Unless that is nothing of a whole stream, the reader gets an
   * error.
   */
  public void cancel(Supplier<RuntimeException> error) {
    end(error);
    synchronized (this) {
      if (!items.isEmpty()) {
        items.clear();
        failure = error;
        tell(false);
      }
      window.close();
    }
    changed.run();
  }

  @Override
  public void onChange(Runnable action) {
    changed = action;
  }

  @Override
  public Next peek(boolean wantsItem) {
    Supplier<RuntimeException> error;
    synchronized (this) {
      if (!items.isEmpty()) {
        return wantsItem ? Next.ITEM : Next.NOT_YET;
      }
      if (wantsItem && !isOver) {
        readerWaits = true;
        readerHasWaited = true;
        grantIfDue();
        askForDropped();
      }
      if (failure == null) {
        return isOver ? Next.END : Next.NOT_YET;
      }
      error = failure;
    }
    throw error.get();
  }

  @Override
  public T take() {
    Slice item = remove();
    try {
      return owner.decode(item);
    } catch (RuntimeException e) {
      synchronized (this) {
        failure = () -> e; // If it was the last item, the stream must still not look whole.
      }
      throw e;
    }
  }

  private synchronized Slice remove() {
    Slice item = items.poll();
    if (item == null) { // It was cancelled after the peek.
      throw closed();
    }
    readItems++;
    readBytes += item.length();
    readerWaits = false;
    window.add(-item.length());
    if (!isOver) {
      grantIfDue();
    } else if (items.isEmpty()) {
      window.close();
      tell(false);
    }
    return item;
  }

  private static RuntimeException closed() {
    return new CancellationException("the stream was closed");
  }

  @GuardedBy("this")
  private boolean lacksMemoryFor(Frame.Items frame) {
    boolean addsItems =
        frame.first() <= received && frame.first() + frame.items().size() > received;
    return addsItems && window.isFull() && !readerWaits;
  }

  @GuardedBy("this")
  private @Nullable String faultOf(Frame.Items frame) {
    if (!inlet.isResumable() && lacksMemoryFor(frame)) {
      return ReceiveWindows.NO_MEMORY;
    }
    if (frame.first() > received && !inlet.isResumable()) {
      return "a message of the stream went missing, after item " + received;
    }
    return (frame.first() < received && !inlet.isResumable())
            || frame.first() + frame.items().size() > granted.items()
        ? "items were sent twice, or more than there was credit for"
        : null;
  }

  /**
   * Takes the items that are new. Returns false if the frame does not end where the stream now is.
   */
  @GuardedBy("this")
  private boolean add(Frame.Items frame) {
    keepTime();
    if (frame.first() > received && !hasDropped) {
      onRejoined();
      return false;
    }
    heardAt = scheduler.now(); // A sender that cannot fill a gap is as good as gone.
    wantsRepeat = false;
    droppedAt = hasDropped ? droppedAt : heardAt;
    hasDropped =
        frame.first() > received
            || (inlet.isResumable() && lacksMemoryFor(frame))
            || (hasDropped && frame.first() + frame.items().size() <= received);
    if (hasDropped) {
      return false;
    }
    int size = frame.items().size();
    List<Slice> fresh = frame.items().subList((int) Math.min(size, received - frame.first()), size);
    long bytes = KeptItems.bytesOf(fresh);
    received += fresh.size();
    items.addAll(fresh);
    lastItemBytes = fresh.isEmpty() ? lastItemBytes : (int) (bytes / fresh.size());
    window.add(bytes);
    unreportedBytes += bytes;
    if (unreportedBytes > MAX_UNREPORTED_BYTES && !hasReportTimer && inlet.isResumable()) {
      hasReportTimer = true;
      Future<?> unused = scheduler.at(heardAt + REPORT_NANOS, this::report);
    }
    return frame.first() + size == received;
  }

  @GuardedBy("this")
  private void askForDropped() {
    if (hasDropped) {
      hasDropped = false;
      onRejoined();
    }
  }

  @GuardedBy("this")
  private void keepTime() {
    if (timer == null) {
      timer = scheduler.every(KEEP_ALIVE, this::keepAlive);
    }
  }

  private synchronized void report() {
    hasReportTimer = false;
    if (!isOver && unreportedBytes > MAX_UNREPORTED_BYTES) {
      tell(false);
    }
  }

  private synchronized void askForRepeat() {
    if (wantsRepeat && !isOver) {
      tell(true);
      Future<?> unused = scheduler.at(scheduler.now() + ASK_AGAIN_NANOS, this::askForRepeat);
    }
  }

  private void keepAlive() {
    // The last frame may have come one keep-alive before a loss, and reconnecting takes as long
    // again.
    long limit =
        inlet.isResumable()
            ? resumeTimeout.plus(KEEP_ALIVE.multipliedBy(2)).toNanos()
            : MAX_SILENCE_NANOS;
    boolean isStarved;
    synchronized (this) {
      if (isOver) {
        return;
      }
      if (!window.isFull()) {
        askForDropped();
      }
      // The sender keeps what was dropped, and its other streams need that memory.
      isStarved = hasDropped && scheduler.now() - droppedAt > limit;
      // What was sent while this process was paused has not been read yet.
      if (!isStarved && scheduler.now() - heardAt - scheduler.pausedSince(heardAt) < limit) {
        grant();
        return;
      }
    }
    if (isStarved) {
      owner.onBroken(ReceiveWindows.NO_MEMORY);
    } else {
      owner.onSenderGone();
    }
  }

  @GuardedBy("this")
  private void grantIfDue() {
    boolean isHalfUsed =
        granted.items() - readItems <= WINDOW_ITEMS / 2
            || granted.bytes() - readBytes <= window.bytes() / 2;
    // Credit cannot reach a sender that has not been heard from.
    if (isHalfUsed && timer != null && (readerWaits || !window.isTight())) {
      grant();
    }
  }

  @GuardedBy("this")
  private void grant() {
    if (readerHasWaited) {
      window.grow(lastItemBytes);
    }
    readerHasWaited = false;
    if (readerWaits || !window.isTight()) {
      granted =
          new Credit(
              readItems + WINDOW_ITEMS, Math.max(granted.bytes(), readBytes + window.bytes()));
    }
    tell(false);
  }

  @GuardedBy("this")
  private void tell(boolean repeat) {
    unreportedBytes = 0;
    inlet.credit(
        new Credit(granted.items(), granted.bytes(), received, repeat, isOver && items.isEmpty()));
  }

  private void end(@Nullable Supplier<RuntimeException> error) {
    synchronized (this) {
      if (isOver) {
        return;
      }
      isOver = true;
      failure = error;
      if (timer != null) {
        timer.cancel(false);
      }
      if (items.isEmpty()) {
        window.close();
      } else {
        Abandonment.watch(this, window::close);
      }
    }
    owner.onOver();
    synchronized (this) {
      tell(false);
    }
    changed.run();
  }
}
