package dev.podrpc.internal.flow;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Credit;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.wire.Slice;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of one stream. It keeps the items that have not been read, checks their order,
 * gives the sender credit, and notices when the sender has gone.
 */
public final class ItemReceiver<T extends @Nullable Object> implements ItemSource<T> {
  private static final int WINDOW_ITEMS = 256;

  private static final Duration KEEP_ALIVE = Duration.ofSeconds(3);
  private static final long MAX_SILENCE_NANOS = SECONDS.toNanos(10);

  /** The call that the stream belongs to. It is never called under the receiver's lock. */
  public interface Owner<T extends @Nullable Object> {
    /** Runs on the reader's thread. What it throws goes to the reader. */
    T decode(Slice item);

    /** The sender has broken the rules. The owner must {@link #fail} the stream. */
    void onBroken(String cause);

    /** The sender has not been heard from for too long. The owner must {@link #fail} the stream. */
    void onSenderGone();

    /** Unread items have filled the memory. The owner must {@link #fail} the stream. */
    void onNoMemory();

    /** No more frames are wanted, for whatever reason. This is called once. */
    void onOver();
  }

  private final Owner<T> owner;
  private final Exchange.ItemInlet inlet;
  private final Scheduler scheduler;
  private final ReceiveWindows.Window window;
  private volatile Runnable changed = () -> {};

  // The credit bounds the items.
  @GuardedBy("this")
  private final Queue<Slice> items = new ArrayDeque<>();

  @GuardedBy("this")
  private long received;

  @GuardedBy("this")
  private long readItems;

  @GuardedBy("this")
  private long readBytes;

  @GuardedBy("this")
  private Credit granted;

  @GuardedBy("this")
  private boolean readerWaits;

  @GuardedBy("this")
  private boolean readerHasWaited;

  @GuardedBy("this")
  private long heardAt;

  @GuardedBy("this")
  private boolean isOver;

  @GuardedBy("this")
  private @Nullable Supplier<RuntimeException> failure;

  @GuardedBy("this")
  private @Nullable Future<?> timer;

  public ItemReceiver(
      Owner<T> owner, Exchange.ItemInlet inlet, ReceiveWindows windows, Scheduler scheduler) {
    window = windows.open();
    granted = new Credit(WINDOW_ITEMS, window.bytes());
    this.owner = owner;
    this.inlet = inlet;
    this.scheduler = scheduler;
  }

  /** What the sender has been given. At first, the owner has to tell it. */
  public synchronized Credit credit() {
    return granted;
  }

  @Override
  public synchronized boolean isLive() {
    return !isOver;
  }

  public void onItems(Frame.Items frame) {
    if (!frame.items().isEmpty() && window.isFull() && !readerWaits()) {
      owner.onNoMemory();
      return;
    }
    String fault = add(frame);
    if (fault != null) {
      owner.onBroken(fault);
    } else if (frame.isLast()) {
      end(null);
    } else if (!frame.items().isEmpty()) { // A keep-alive must not cost the reader a thread.
      changed.run();
    }
  }

  /** Ends the stream with an error, which the reader gets after the items that have arrived. */
  public void fail(Supplier<RuntimeException> error) {
    end(error);
  }

  @Override
  public void cancel() {
    end(ItemReceiver::closed);
    synchronized (this) {
      if (!items.isEmpty()) {
        items.clear();
        failure = ItemReceiver::closed;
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
    return owner.decode(remove());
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
    }
    return item;
  }

  private static RuntimeException closed() {
    return new CancellationException("the stream was closed");
  }

  private synchronized boolean readerWaits() {
    return readerWaits;
  }

  /** Returns what is wrong with the frame, or null. */
  private synchronized @Nullable String add(Frame.Items frame) {
    if (isOver) {
      return null;
    }
    heardAt = scheduler.now();
    if (frame.first() > received) {
      return "a message of the stream went missing, after item " + received;
    }
    if (frame.first() < received || received + frame.items().size() > granted.items()) {
      return "items were sent twice, or more than there was credit for";
    }
    received += frame.items().size();
    items.addAll(frame.items());
    window.add(frame.items().stream().mapToLong(Slice::length).sum());
    if (timer == null) {
      timer = scheduler.every(KEEP_ALIVE, this::keepAlive);
    }
    return null;
  }

  private void keepAlive() {
    synchronized (this) {
      if (isOver) {
        return;
      }
      // What was sent while this process was paused has not been read yet.
      if (scheduler.now() - heardAt - scheduler.pausedSince(heardAt) < MAX_SILENCE_NANOS) {
        grant();
        return;
      }
    }
    owner.onSenderGone();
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
      window.grow();
    }
    readerHasWaited = false;
    if (readerWaits || !window.isTight()) {
      granted =
          new Credit(
              readItems + WINDOW_ITEMS, Math.max(granted.bytes(), readBytes + window.bytes()));
    }
    inlet.credit(granted);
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
    changed.run();
  }
}
