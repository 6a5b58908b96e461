package dev.podrpc.internal.amqp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.thread.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;

/**
 * The one thread that writes a session's messages, so that no caller or handler waits on a socket.
 * It flushes once for all that was waiting.
 */
final class Writer<T> {
  private static final int MAX_BATCH = 256;
  private static final int MAX_YIELDS = 2;

  /** What is done with the items, always on the writer's thread. */
  interface Sink<T> {
    void write(T item) throws IOException;

    /**
     * Ends a batch, which may be empty. Returns the nanoseconds after which it wants another.
     *
     * @param last whether there will be no other
     */
    default long endBatch(boolean last) throws IOException {
      return Long.MAX_VALUE;
    }
  }

  private final Session session;
  private final BlockingQueue<T> queue;
  private final Sink<T> sink;
  private final Thread thread;

  Writer(Session session, BlockingQueue<T> queue, Sink<T> sink) {
    this.session = session;
    this.queue = queue;
    this.sink = sink;
    thread = Threads.named("writer").newThread(this::run);
    thread.start();
  }

  /** Writes what is waiting, if the session lives, and waits for the thread to end. */
  void stop() throws InterruptedException {
    thread.interrupt();
    thread.join();
  }

  private void run() {
    List<T> batch = new ArrayList<>();
    long patience = Long.MAX_VALUE;
    try {
      for (boolean last = false; !last && session.end() == null; batch.clear()) {
        last = !take(batch, patience);
        session.socket().holdFlushes();
        for (T item : batch) {
          sink.write(item);
        }
        patience = sink.endBatch(last);
        session.socket().flush();
      }
    } catch (IOException | RuntimeException | Error e) {
      session.fail(e);
    }
  }

  /**
   * On a busy machine, giving way lets those who are about to send join this batch, which saves
   * both ends a system call for each. On an idle one it returns at once.
   */
  @SuppressWarnings("ThreadPriorityCheck")
  private void gather(List<T> batch) {
    int rounds = 0;
    do {
      Thread.yield();
    } while (queue.drainTo(batch, MAX_BATCH) > 0 && ++rounds < MAX_YIELDS);
  }

  /** Returns false when asked to stop, with all that is left in the batch. */
  private boolean take(List<T> batch, long patience) {
    try {
      T first = queue.poll(patience, NANOSECONDS);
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
}
