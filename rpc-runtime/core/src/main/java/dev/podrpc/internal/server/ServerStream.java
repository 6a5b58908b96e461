package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.amqp.WireHeaders;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.StreamPart;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sending side of one stream. It takes items while the reader has credit, and gives the writer
 * thread all that are ready at once. It ends when its {@link Responder} does.
 */
final class ServerStream {
  /** Stands for the reply of a stream that has ended normally. */
  private static final byte[] WHOLE = new byte[0];

  private static final long ANNOUNCE_NANOS = MILLISECONDS.toNanos(20);
  private static final long KEEP_ALIVE_NANOS = SECONDS.toNanos(3);
  private static final long MAX_SILENCE_NANOS = SECONDS.toNanos(20);
  private static final int MAX_UNWRITTEN_BYTES = 256 * 1024;

  /** What the streams of one server share. {@code threads} run their producers. */
  record Setup(
      Envelopes envelopes,
      Scheduler scheduler,
      Executor threads,
      Supplier<@Nullable String> controlQueue) {}

  /** Takes items from what a handler has returned. */
  interface Producer {
    void start();

    /** The stream may have room again. It must not block. */
    void resume();

    /** Releases what the handler has returned. It runs the user's code. */
    void stop();
  }

  private final ServerCall call;
  private final Setup setup;
  private final String control;
  private final Executor threads;
  private final Producer producer;

  // Guarded by "this".
  private final List<byte[]> unwritten = new ArrayList<>();
  private long unwrittenBytes;
  private long items;
  private long bytes;
  private long maxItems;
  private long maxBytes;
  private int lastItemBytes;
  private long heardAt = System.nanoTime();
  private boolean writeIsDue;
  private boolean ended;
  private byte @Nullable [] ending;
  private @Nullable Future<?> timer;

  /**
   * {@code source} is a {@link Stream} or a {@link Flow.Publisher}, and {@code inContext} runs a
   * task in the request's context.
   */
  ServerStream(ServerCall call, Setup setup, Object source, Executor inContext) {
    this.call = call;
    this.setup = setup;
    control = Objects.toString(setup.controlQueue().get(), "");
    threads = task -> setup.threads().execute(() -> inContext.execute(task));
    producer =
        source instanceof Stream<?> stream
            ? new BlockingProducer(stream, this, threads)
            : new FlowProducer((Flow.Publisher<?>) source, this, threads);
    maxItems = call.inbound().number(WireHeaders.STREAM_ITEMS);
    maxBytes = call.inbound().number(WireHeaders.STREAM_BYTES);
  }

  /** Takes over the request's reply. Returns false if the request has ended already. */
  boolean start() {
    if (!call.responder().redirect(this::end)) {
      threads.execute(producer::stop);
      producerStopped();
      return false;
    }
    // The reader learns the control queue from the first message, so one is sent even if no item
    // comes.
    schedule(System.nanoTime() + ANNOUNCE_NANOS);
    producer.start();
    return true;
  }

  void credit(long itemLimit, long byteLimit) {
    synchronized (this) {
      heardAt = System.nanoTime();
      maxItems = Math.max(maxItems, itemLimit);
      maxBytes = Math.max(maxBytes, byteLimit);
      notifyAll();
    }
    producer.resume();
  }

  /** How many more items to ask the producer for. Until one has shown their size, that is one. */
  synchronized long room() {
    long spareBytes =
        Math.min(
            MAX_UNWRITTEN_BYTES - unwrittenBytes, maxBytes < 0 ? Long.MAX_VALUE : maxBytes - bytes);
    return ended || spareBytes <= 0
        ? 0
        : Math.min(maxItems - items, lastItemBytes == 0 ? 1 : 1 + spareBytes / lastItemBytes);
  }

  /** Waits until there is room for an item. Returns false if the stream has ended. */
  synchronized boolean awaitRoom() throws InterruptedException {
    while (!ended && room() <= 0) {
      wait();
    }
    return !ended;
  }

  void add(@Nullable Object item) {
    call.responder()
        .encode(() -> append(setup.envelopes().item(call.method().codec().itemData(item))));
  }

  /**
   * A source may end early because its context is cancelled, and that must not look like a whole
   * stream.
   */
  void complete() {
    call.lifetime().answered();
    if (call.lifetime().isCancelled()) {
      expire();
    } else {
      call.responder().send(WHOLE);
    }
  }

  /** Records that the handler's source no longer works for this stream. */
  void producerStopped() {
    call.idle().complete(true);
  }

  private void expire() {
    call.responder()
        .refuse(ErrorReason.REQUEST_EXPIRED, "the stream had no item before its deadline");
  }

  void fail(Throwable failure) {
    call.lifetime().answered();
    call.responder().fail(failure);
  }

  private synchronized void append(byte[] item) {
    if (!ended && call.lifetime().clearDeadline()) {
      unwritten.add(item);
      unwrittenBytes += item.length;
      bytes += item.length;
      lastItemBytes = item.length;
      items++;
      write();
    }
  }

  /** {@code reply} is empty for a normal end, an error, or null if the reader no longer listens. */
  private void end(byte @Nullable [] reply) {
    synchronized (this) {
      ended = true;
      ending = reply;
      if (timer != null) {
        timer.cancel(false);
      }
      if (reply == null) {
        unwritten.clear();
      } else {
        write();
      }
      notifyAll();
    }
    call.lifetime().cancel();
    threads.execute(producer::stop);
  }

  private void write() {
    if (!writeIsDue) {
      writeIsDue = true;
      call.inbound()
          .reply(
              () -> {
                List<byte[]> messages = takeMessages();
                producer.resume();
                return messages;
              });
    }
  }

  private synchronized List<byte[]> takeMessages() {
    writeIsDue = false;
    List<byte[]> messages = new ArrayList<>();
    if (ended && ending == null) {
      return messages;
    }
    long first = items - unwritten.size();
    int from = 0;
    do {
      int to = endOfBatch(from);
      boolean isLast = to == unwritten.size() && ending != null && ending.length == 0;
      messages.add(StreamPart.write(control, first + from, unwritten.subList(from, to), isLast));
      from = to;
    } while (from < unwritten.size());
    if (ending != null && ending.length > 0) {
      messages.add(ending);
    }
    unwritten.clear();
    unwrittenBytes = 0;
    notifyAll();
    return messages;
  }

  private int endOfBatch(int from) {
    int to = from;
    for (long size = 0; to < unwritten.size(); to++) {
      size += unwritten.get(to).length + 1;
      if (to > from && size > setup.envelopes().batchBytes()) {
        break;
      }
    }
    return to;
  }

  private synchronized void schedule(long instant) {
    if (!ended) {
      long deadline = items == 0 ? call.inbound().deadline().orElse(instant) : instant;
      timer = setup.scheduler().at(deadline - instant < 0 ? deadline : instant, this::tick);
    }
  }

  private void tick() {
    long now = System.nanoTime();
    synchronized (this) {
      boolean readerIsGone =
          now - heardAt - setup.scheduler().pauses().nanosSince(heardAt) > MAX_SILENCE_NANOS;
      if (!readerIsGone && !call.inbound().isOrphaned() && !call.lifetime().isCancelled()) {
        if (!ended) {
          write();
        }
        schedule(now + KEEP_ALIVE_NANOS);
        return;
      }
    }
    setup
        .scheduler()
        .inBackground(call.lifetime().isCancelled() ? this::expire : call.responder()::abandon);
  }
}
