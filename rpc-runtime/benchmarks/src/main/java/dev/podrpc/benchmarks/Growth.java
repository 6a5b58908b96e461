package dev.podrpc.benchmarks;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.sun.management.ThreadMXBean;
import dev.podrpc.RpcRuntime;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** How time and memory grow with bodies, calls in flight and targets. */
final class Growth {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final Plan plan;
  private final Results results;

  Growth(Plan plan, Results results) {
    this.plan = plan;
    this.results = results;
  }

  void measure() throws Exception {
    for (int run = 0; run < plan.runs(); run++) {
      try (Podrpc podrpc = new Podrpc(plan.uri())) {
        bodies(podrpc.client);
      }
      inFlight();
      targets(1000);
      targets(plan.isQuick() ? 2000 : 10_000);
    }
  }

  /** Needs JDK 21 or later, which this code is not compiled for. */
  void onVirtualThreads() throws Exception {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    try (Podrpc podrpc = new Podrpc(plan.uri())) {
      EchoClient client = podrpc.client.withTimeout(Duration.ofSeconds(30));
      int each = plan.isQuick() ? 1 : 5;
      Callable<Long> caller =
          () ->
              IntStream.range(0, each)
                  .filter(i -> client.echo(Contender.NOTE).equals(Contender.NOTE))
                  .count();
      for (int run = plan.isQuick() ? 0 : -2; run < plan.runs(); run++) {
        long start = System.nanoTime();
        for (Future<Long> answered : threads.invokeAll(Collections.nCopies(10_000, caller))) {
          Contender.check(answered.get() == each);
        }
        if (run >= 0) {
          results.add(
              "Calls/s, 10,000 virtual threads",
              "podrpc on JDK " + Runtime.version().feature(),
              10_000 * each * 1e9 / (System.nanoTime() - start));
        }
      }
    }
  }

  private void bodies(EchoClient client) {
    for (int size : new int[] {300, 30_000, 300_000, 3_000_000}) {
      Note note = Note.ofBytes(size);
      int calls = plan.isQuick() ? 2 : Math.min(1000, 45_000_000 / size);
      IntStream.range(0, Math.max(calls, size == 300 ? 100 : 0)).forEach(i -> client.echo(note));
      long before = allocated();
      long[] times = new long[calls];
      for (int i = 0; i < calls; i++) {
        long start = System.nanoTime();
        client.echo(note);
        times[i] = System.nanoTime() - start;
      }
      String subject = Results.figure(size) + " B";
      results.add(
          "Allocation of an echo, both sides, KB", subject, (allocated() - before) / 1e3 / calls);
      Arrays.sort(times);
      results.add("p50 of an echo, µs", subject, times[calls / 2] / 1e3);
    }
  }

  /** Nobody consumes the queue, so the calls stay in flight. */
  private void inFlight() throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(plan.uri());
    try (RpcRuntime caller = Podrpc.builder(plan.uri()).build();
        Connection onlooker = factory.newConnection()) {
      Channel channel = onlooker.createChannel();
      EchoClient client = new EchoClient(caller).withTimeout(Duration.ofMinutes(1));
      client.echoLater(Contender.NOTE).cancel(true);
      Thread.sleep(plan.isQuick() ? 100 : 2200); // Until the chores have started their threads.
      List<CompletableFuture<Note>> calls = new ArrayList<>(10_000);
      long heap = liveHeap();
      int threads = THREADS.getThreadCount();
      while (calls.size() < 10_000) {
        calls.add(client.echoLater(Contender.NOTE));
      }
      for (int i = 0; i < 3000 && channel.messageCount(Echo.QUEUE) < calls.size(); i++) {
        Thread.sleep(10);
      }
      Contender.check(calls.stream().noneMatch(CompletableFuture::isDone));
      results.add("10,000 calls in flight", "Threads added", THREADS.getThreadCount() - threads);
      results.add("10,000 calls in flight", "Bytes held by each", (liveHeap() - heap) / 1e4);
      calls.forEach(call -> call.cancel(true));
      channel.queuePurge(Echo.QUEUE);
    }
  }

  private void targets(int count) {
    try (Podrpc podrpc = Podrpc.neverOpening(plan.uri())) {
      podrpc.callDeadPod("first");
      long heap = liveHeap();
      String[] pods =
          IntStream.range(0, count)
              .mapToObj(i -> "10.0." + i + "_" + UUID.randomUUID())
              .toArray(String[]::new);
      Arrays.stream(pods).parallel().forEach(podrpc::callDeadPod);
      String subject = Results.figure(count) + " targets";
      results.add(
          "Bytes held by a target and its meters", subject, (double) (liveHeap() - heap) / count);
      Load.Action any = () -> podrpc.callDeadPod(pods[ThreadLocalRandom.current().nextInt(count)]);
      results.add(
          "p50 of a call to any dead pod, µs",
          subject,
          Load.micros(Load.closed(any, 1, plan.trial().dividedBy(6)), 50));
    }
  }

  private static long allocated() {
    return Arrays.stream(THREADS.getThreadAllocatedBytes(THREADS.getAllThreadIds())).sum();
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
