package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.amqp.WireHeaders;
import dev.podrpc.internal.amqp.publish.PendingRequest;
import dev.podrpc.internal.amqp.publish.TransportEvent;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.StreamPart;
import dev.podrpc.internal.wire.WireException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The items of one stream that have arrived and not been read. It checks their order, gives the pod
 * credit, and notices when the pod has gone.
 */
final class ReplyStream implements Conversation {
  static final Object NOT_YET = new Object();
  static final Object END = new Object();

  private static final int WINDOW_ITEMS = 256;
  private static final int WINDOW_BYTES = 256 * 1024;
  private static final Duration KEEP_ALIVE = Duration.ofSeconds(3);
  private static final long MAX_SILENCE_NANOS = SECONDS.toNanos(10);

  private final Wiring wiring;
  private final Function<Slice, @Nullable Object> reader;

  // Guarded by "this". The credit bounds the items.
  private final Queue<Slice> items = new ArrayDeque<>();
  private final List<Runnable> cleanUp = new ArrayList<>();
  private @Nullable PendingRequest request;
  private @Nullable String control;
  private long received;
  private long readItems;
  private long readBytes;
  private long grantedItems = WINDOW_ITEMS;
  private long grantedBytes = WINDOW_BYTES;
  private long heardAt;
  private boolean started;
  private boolean over;
  private @Nullable Supplier<RuntimeException> failure;
  private volatile Runnable changed = () -> {};

  ReplyStream(Wiring wiring, Function<Slice, @Nullable Object> reader) {
    this.wiring = wiring;
    this.reader = reader;
  }

  @Override
  public synchronized @Nullable Failure prepare(Map<String, String> headers) {
    if (!wiring.shared().streams().tryAcquire()) {
      return new Failure.TooManyCalls("too many streams are open already (maxStreams)");
    }
    cleanUp.add(wiring.shared().streams()::release);
    headers.put(WireHeaders.STREAM_ITEMS, Long.toString(grantedItems));
    headers.put(WireHeaders.STREAM_BYTES, Long.toString(grantedBytes));
    return null;
  }

  @Override
  public Object result() {
    return this;
  }

  @Override
  public boolean takesPart(PendingRequest from, byte[] message) {
    StreamPart part = StreamPart.read(wiring.shared().envelopes(), message);
    if (part != null && add(from, part)) {
      changed.run();
    }
    return part != null;
  }

  @Override
  public void ended(PendingRequest from, TransportEvent event) {
    fail(from, event);
    changed.run();
  }

  @Override
  public synchronized void close(@Nullable PendingRequest sent) {
    finish(sent != null ? sent : request, true);
  }

  /** Sets what to run when {@link #next} may have something new. It must not block. */
  void onChange(Runnable action) {
    changed = action;
  }

  /** Cancels this stream when the request that {@code parent} stands for is cancelled. */
  void follow(RequestLifetime parent) {
    Runnable unfollow = parent.onCancel(this::cancel);
    synchronized (this) {
      if (over) {
        unfollow.run();
      } else {
        cleanUp.add(unfollow);
      }
    }
  }

  /** Stops the pod. What has not been read is dropped, and reading then fails. */
  void cancel() {
    synchronized (this) {
      if (!over || !items.isEmpty()) {
        items.clear();
        failure = () -> new CancellationException("the stream was closed");
      }
      finish(request, true);
    }
    changed.run();
  }

  /**
   * Returns the next item, {@link #NOT_YET} or {@link #END}, or throws the stream's error. Without
   * {@code wantsItem}, an item that is ready is left.
   */
  @Nullable Object next(boolean wantsItem) {
    Slice item;
    synchronized (this) {
      if (items.isEmpty() && failure != null) {
        throw failure.get();
      }
      if (items.isEmpty() || !wantsItem) {
        return items.isEmpty() && over ? END : NOT_YET;
      }
      item = items.remove();
      readItems++;
      readBytes += item.length();
      if (!over
          && (grantedItems - readItems <= WINDOW_ITEMS / 2
              || grantedBytes - readBytes <= WINDOW_BYTES / 2)) {
        grant();
      }
    }
    try {
      return reader.apply(item);
    } catch (WireException | IllegalStateException e) {
      cancel();
      throw wiring.explain().apply(new TransportEvent.Unreadable(String.valueOf(e.getMessage())));
    }
  }

  /** Returns whether the reader has anything new. A keep-alive must not cost it a thread. */
  private synchronized boolean add(PendingRequest from, StreamPart part) {
    if (over || (control != null && !control.equals(part.control()))) {
      return false;
    }
    if (control == null) {
      request = from;
      control = part.control();
      Future<?> timer = wiring.shared().scheduler().every(KEEP_ALIVE, this::keepAlive);
      cleanUp.add(() -> timer.cancel(false));
    }
    heardAt = System.nanoTime();
    if (part.first() != received || received + part.items().size() > grantedItems) {
      fail(
          from,
          new TransportEvent.Unreadable(
              part.first() > received
                  ? "a message of the stream went missing, after item " + received
                  : "the pod sent items twice, or more than it had credit for"));
      return true;
    }
    received += part.items().size();
    items.addAll(part.items());
    if (part.end()) {
      finish(from, false);
    }
    if (!started && (received > 0 || part.end())) {
      started = true;
      wiring.attempt().ended(from, TransportEvent.Plain.STARTED);
    }
    return over || !part.items().isEmpty();
  }

  private void keepAlive() {
    synchronized (this) {
      if (over) {
        return;
      }
      // What the pod sent while this process was paused has not been read yet.
      if (System.nanoTime() - heardAt - wiring.shared().scheduler().pauses().nanosSince(heardAt)
          < MAX_SILENCE_NANOS) {
        grant();
        return;
      }
    }
    ended(requireNonNull(request), TransportEvent.Plain.SILENT);
  }

  private void grant() {
    grantedItems = readItems + WINDOW_ITEMS;
    grantedBytes = readBytes + WINDOW_BYTES;
    wiring
        .shared()
        .signals()
        .grant(requireNonNull(request), requireNonNull(control), grantedItems, grantedBytes);
  }

  private synchronized void fail(PendingRequest from, TransportEvent event) {
    if (over) {
      return;
    }
    failure = () -> wiring.explain().apply(event);
    finish(from, true);
    if (!started) {
      wiring.attempt().ended(from, event);
    }
  }

  private void finish(@Nullable PendingRequest sent, boolean stopsPod) {
    if (over) {
      return;
    }
    over = true;
    cleanUp.forEach(Runnable::run);
    cleanUp.clear();
    if (sent != null) {
      wiring.shared().signals().endConversation(sent, control, stopsPod);
    }
  }
}
