package dev.podrpc.chaos;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A second caller, in a process that can be frozen. It ends once its calls succeed after a pause.
 */
final class ChaosCaller {
  private ChaosCaller() {}

  public static void main(String[] uris) {
    RpcRuntime runtime = RpcRuntime.builder("frozen-caller").uri(uris).build();
    NumberedClient client = new NumberedClient(runtime);
    client.burn(0, 0).join();
    AtomicLong lastGoodStart = new AtomicLong(System.nanoTime());
    for (int i = 0; i < 16; i++) {
      Thread thread = new Thread(() -> call(client, lastGoodStart));
      thread.setDaemon(true);
      thread.start();
    }
    System.out.println("Calling");
    long woke = awaitPause();
    await().atMost(Duration.ofSeconds(10)).until(() -> lastGoodStart.get() - woke > 0);
    System.out.println(runtime.health().breakers());
  }

  private static void call(NumberedClient client, AtomicLong lastGoodStart) {
    while (true) {
      long start = System.nanoTime();
      try {
        client.burn(200, 0).join();
        lastGoodStart.set(start);
      } catch (CompletionException e) {
        LockSupport.parkNanos(MILLISECONDS.toNanos(100));
      }
    }
  }

  private static long awaitPause() {
    while (true) {
      long before = System.nanoTime();
      LockSupport.parkNanos(MILLISECONDS.toNanos(50));
      if (System.nanoTime() - before > SECONDS.toNanos(3)) {
        return System.nanoTime();
      }
    }
  }
}
