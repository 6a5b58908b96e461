package dev.podrpc.benchmarks;

import dev.podrpc.RpcRuntime;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Streams beside ordinary calls: their rate, their start, and what open ones hold. */
final class Streams {
  private final Plan plan;
  private final Results results;

  Streams(Plan plan, Results results) {
    this.plan = plan;
    this.results = results;
  }

  void measure() throws Exception {
    try (RpcRuntime pod = Podrpc.builder(plan.uri()).build();
        RpcRuntime caller = Podrpc.builder(plan.uri()).build()) {
      Tokens.Service service = new Tokens.Service();
      pod.serve(TokensServer.bind(service));
      Tokens tokens = new TokensClient(caller);
      for (int run = -plan.runs(); run < plan.runs(); run++) {
        Histogram calls = Load.closed(() -> tokens.one(0), 1, plan.trial().dividedBy(3));
        Histogram starts =
            Load.closed(() -> tokens.many(1).iterator().next(), 1, plan.trial().dividedBy(3));
        Histogram batches =
            Load.closed(
                () -> tokens.many(10_000).forEach(token -> {}), 1, plan.trial().dividedBy(3));
        if (run >= 0) {
          results.add("A second, one caller", "Calls", 1e9 / calls.getMean());
          results.add("A second, one caller", "Items of a stream", 1e13 / batches.getMean());
          results.add("p50 until the first value, µs", "A call", Load.micros(calls, 50));
          results.add("p50 until the first value, µs", "A stream", Load.micros(starts, 50));
        }
      }
      stoppedReader(tokens, service);
      manyOpen(tokens);
    } finally {
      Podrpc.deleteQueue(plan.uri(), Tokens.QUEUE);
    }
  }

  private void stoppedReader(Tokens tokens, Tokens.Service service) throws IOException {
    try (Stream<String> endless = tokens.many(Long.MAX_VALUE)) {
      endless.iterator().next();
      long heap = heapAfter(plan.trial().dividedBy(3));
      long broker = BrokerProcess.residentKibibytes();
      long items = service.itemsMade();
      String measure = "Growth with a stopped reader";
      results.add(
          measure,
          "Heap of both sides, KiB",
          (heapAfter(plan.trial().multipliedBy(10)) - heap) / 1024.0);
      results.add(
          measure,
          "The broker's resident memory, KiB",
          (double) (BrokerProcess.residentKibibytes() - broker));
      results.add(measure, "Items made", (double) (service.itemsMade() - items));
    }
  }

  private void manyOpen(Tokens tokens) throws InterruptedException {
    int count = plan.isQuick() ? 50 : 5000;
    Duration untilIdleThreadsEnd = plan.trial().multipliedBy(4);
    long heap = heapAfter(untilIdleThreadsEnd);
    int threads = ManagementFactory.getThreadMXBean().getThreadCount();
    CountDownLatch open = new CountDownLatch(count);
    for (int i = 0; i < count; i++) {
      tokens
          .watch()
          .subscribe(
              new Flow.Subscriber<>() {
                @Override
                public void onSubscribe(Flow.Subscription subscription) {
                  subscription.request(1);
                }

                @Override
                public void onNext(String item) {
                  open.countDown();
                }

                @Override
                public void onError(Throwable failure) {}

                @Override
                public void onComplete() {}
              });
    }
    Contender.check(open.await(1, TimeUnit.MINUTES));
    results.add(
        "5,000 open streams",
        "Bytes each, both sides",
        (double) (heapAfter(untilIdleThreadsEnd) - heap) / count);
    results.add(
        "5,000 open streams",
        "Threads added",
        ManagementFactory.getThreadMXBean().getThreadCount() - threads);
  }

  private static long heapAfter(Duration wait) {
    Load.sleepUntil(System.nanoTime() + wait.toNanos());
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
