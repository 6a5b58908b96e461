package dev.podrpc.system;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds handlers until the test lets them go. */
final class Gate implements AutoCloseable {
  private final CountDownLatch open = new CountDownLatch(1);
  private final AtomicInteger arrived = new AtomicInteger();

  String pass(String text) {
    arrived.incrementAndGet();
    try {
      open.await();
      return text;
    } catch (InterruptedException e) {
      throw new CancellationException("interrupted at the gate");
    }
  }

  /** Holds only the texts that start with "hold". */
  String holdSome(String text) {
    return text.startsWith("hold") ? pass(text) : text;
  }

  int arrived() {
    return arrived.get();
  }

  void awaitArrivals(int count) {
    LabTest.eventually().until(() -> arrived.get() >= count);
  }

  @Override
  public void close() {
    open.countDown();
  }
}
