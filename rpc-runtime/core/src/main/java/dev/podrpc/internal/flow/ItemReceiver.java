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
  /** How far the sender may be ahead of the reader. */
  public static final Credit WINDOW = new Credit(256, 256 * 1024);

  private static final Supplier<RuntimeException> CLOSED =
      () -> new CancellationException("the stream was closed");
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

    /** No more frames are wanted, for whatever reason. This is called once. */
    void onOver();
  }

  private final Owner<T> owner;
  private final Exchange.ItemInlet inlet;
  private final Scheduler scheduler;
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
  private Credit granted = WINDOW;

  @GuardedBy("this")
  private long heardAt;

  @GuardedBy("this")
  private boolean isOver;

  @GuardedBy("this")
  private @Nullable Supplier<RuntimeException> failure;

  @GuardedBy("this")
  private @Nullable Future<?> timer;

  /** The sender must have been given {@link #WINDOW} as its first credit. */
  public ItemReceiver(Owner<T> owner, Exchange.ItemInlet inlet, Scheduler scheduler) {
    this.owner = owner;
    this.inlet = inlet;
    this.scheduler = scheduler;
  }

  public void onItems(Frame.Items frame) {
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
    end(CLOSED);
    synchronized (this) {
      if (!items.isEmpty()) {
        items.clear();
        failure = CLOSED;
      }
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
      throw CLOSED.get();
    }
    readItems++;
    readBytes += item.length();
    if (!isOver
        && (granted.items() - readItems <= WINDOW.items() / 2
            || granted.bytes() - readBytes <= WINDOW.bytes() / 2)) {
      grant();
    }
    return item;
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
  private void grant() {
    granted = new Credit(readItems + WINDOW.items(), readBytes + WINDOW.bytes());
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
    }
    owner.onOver();
    changed.run();
  }
}
