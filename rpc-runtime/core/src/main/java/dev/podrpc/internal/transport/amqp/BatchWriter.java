package dev.podrpc.internal.transport.amqp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.thread.Threads;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;

/**
 * The one thread that writes a connection's messages, so that no caller or handler ever waits on a
 * socket. It takes everything that is waiting, writes it, and flushes once. Large items are put
 * off, and written a few in each batch, so that small ones never wait behind many of them.
 */
public final class BatchWriter<T> {
  private static final int MAX_BATCH = 256;
  private static final int MAX_YIELDS = 2;
  private static final int BULK_BYTES_PER_BATCH = 128 * 1024;

  /** Writes the items. It is always called on the writer's thread. */
  public interface Sink<T> {
    /** Returns about how many bytes it wrote, if the item is {@linkplain #isBulk bulk}. */
    int write(T item) throws IOException;

    /** Whether later items may pass this one. Such items keep their order among themselves. */
    boolean isBulk(T item);

    /** Is given each item that was taken and will never be written. */
    default void discard(T item) {}

    /**
     * Ends a batch, which may be empty.
     *
     * @param last whether the writer is stopping
     * @return the nanoseconds after which to call this again, even if no item has arrived
     */
    default long endBatch(boolean last) throws IOException {
      return Long.MAX_VALUE;
    }
  }

  private final AmqpConnection connection;
  private final BlockingQueue<T> queue;
  private final Sink<T> sink;
  private final Thread thread;

  /** Starts to write what is put in {@code queue}. */
  public BatchWriter(AmqpConnection connection, BlockingQueue<T> queue, Sink<T> sink) {
    this.connection = connection;
    this.queue = queue;
    this.sink = sink;
    thread = Threads.named("writer").newThread(this::run);
    thread.start();
  }

  /** Writes what is waiting, if the connection is still open, and waits for the thread to end. */
  public void stop() throws InterruptedException {
    thread.interrupt();
    thread.join();
  }

  private void run() {
    Queue<T> batch = new ArrayDeque<>();
    Queue<T> bulk = new ArrayDeque<>();
    long maxWait = Long.MAX_VALUE;
    try {
      for (boolean last = false; !last && connection.isOpen(); ) {
        last = !take(batch, bulk.isEmpty() ? maxWait : 0);
        connection.socket().pauseFlushes();
        for (T item = batch.poll(); item != null; item = batch.poll()) {
          if (sink.isBulk(item)) {
            bulk.add(item);
          } else {
            sink.write(item);
          }
        }
        for (long bytes = 0; !bulk.isEmpty() && (last || bytes < BULK_BYTES_PER_BATCH); ) {
          bytes += sink.write(bulk.remove());
        }
        maxWait = sink.endBatch(last);
        connection.socket().flush();
      }
    } catch (IOException | RuntimeException | Error e) {
      connection.fail(e);
    } finally {
      batch.forEach(sink::discard);
      bulk.forEach(sink::discard);
    }
  }

  /**
   * Fills the batch. Returns false if the writer must stop, with all that was left in the batch.
   */
  private boolean take(Queue<T> batch, long maxWait) {
    try {
      T first = queue.poll(maxWait, NANOSECONDS);
      if (first != null) {
        batch.add(first);
        gather(batch);
      }
      return true;
    } catch (InterruptedException stopped) {
      queue.drainTo(batch);
      return false;
    }
  }

  /**
   * On a busy machine, yielding lets threads that are about to send add to this batch, which saves
   * system calls here and in the broker. On an idle machine a yield returns at once.
   */
  @SuppressWarnings("ThreadPriorityCheck")
  private void gather(Queue<T> batch) {
    int rounds = 0;
    do {
      Thread.yield();
    } while (queue.drainTo(batch, MAX_BATCH) > 0 && ++rounds < MAX_YIELDS);
  }
}
