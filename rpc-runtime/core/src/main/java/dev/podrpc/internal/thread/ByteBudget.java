package dev.podrpc.internal.thread;

import java.util.concurrent.atomic.AtomicLong;

/** A limit on the bytes that several threads hold between them. */
public final class ByteBudget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  public ByteBudget(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used.get();
  }

  /** Takes bytes if they fit. One message always fits by itself, however low the limit. */
  public boolean tryAcquire(int bytes) {
    long before = used.getAndAdd(bytes);
    if (before > 0 && before + bytes > limit) {
      used.addAndGet(-bytes);
      return false;
    }
    return true;
  }

  /** Counts bytes that are in memory already, whether or not they fit. */
  public void acquire(int bytes) {
    used.addAndGet(bytes);
  }

  public void release(int bytes) {
    used.addAndGet(-bytes);
  }
}
