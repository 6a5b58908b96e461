package dev.podrpc.internal.thread;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BoundedExecutorTest {
  @Test
  void everyTaskRunsOnceAndNeverMoreThanTheLimitAtATime() throws InterruptedException {
    Scheduler.Pool threads = new CachedPool("test", 3);
    Set<Thread> used = ConcurrentHashMap.newKeySet();
    BoundedExecutor<Runnable> executor = new BoundedExecutor<>(3, threads, task -> {});
    AtomicInteger running = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    CountDownLatch done = new CountDownLatch(20_000);

    IntStream.range(0, 20_000)
        .parallel()
        .forEach(
            i ->
                executor.submit(
                    () -> {
                      most.accumulateAndGet(running.incrementAndGet(), Math::max);
                      used.add(Thread.currentThread());
                      running.decrementAndGet();
                      done.countDown();
                    }));

    assertThat(done.await(30, SECONDS)).isTrue();
    assertThat(most).hasValueBetween(1, 3);
    assertThat(used).hasSizeBetween(1, 3);
    threads.shutdownNow();
  }

  @Test
  void aTaskThatGetsNoThreadIsHandedBack() {
    List<Runnable> rejected = new ArrayList<>();
    Executor full =
        task -> {
          throw new RejectedExecutionException();
        };
    BoundedExecutor<Runnable> executor = new BoundedExecutor<>(1, full, rejected::add);
    Runnable task = () -> {};

    executor.submit(task);
    executor.submit(task);

    assertThat(rejected).containsExactly(task, task);
    assertThat(executor.remove(task)).isFalse();
  }
}
