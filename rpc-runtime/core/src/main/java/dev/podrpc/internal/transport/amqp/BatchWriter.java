package dev.podrpc.internal.transport.amqp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.thread.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;

/**
 * The one thread that writes a connection's messages, so that no caller or handler ever waits on a
 * socket. It takes everything that is waiting, writes it, and flushes once.
 */
public final class BatchWriter<T> {
  private static final int MAX_BATCH = 256;
  private static final int MAX_YIELDS = 2;

  /** Writes the items. It is always called on the writer's thread. */
  public interface Sink<T> {
    void write(T item) throws IOException;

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
    List<T> batch = new ArrayList<>();
    long maxWait = Long.MAX_VALUE;
    try {
      for (boolean last = false; !last && connection.isOpen(); batch.clear()) {
        last = !take(batch, maxWait);
        connection.socket().pauseFlushes();
        for (T item : batch) {
          sink.write(item);
        }
        maxWait = sink.endBatch(last);
        connection.socket().flush();
      }
    } catch (IOException | RuntimeException | Error e) {
      connection.fail(e);
    }
  }

  /**
   * Fills the batch. Returns false if the writer must stop, with all that was left in the batch.
   */
  private boolean take(List<T> batch, long maxWait) {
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
  private void gather(List<T> batch) {
    int rounds = 0;
    do {
      Thread.yield();
    } while (queue.drainTo(batch, MAX_BATCH) > 0 && ++rounds < MAX_YIELDS);
  }
}
