package dev.podrpc.benchmarks;

import dev.podrpc.BreakerState;
import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/**
 * One pod with 64 handlers, and callers whose calls arrive at random times, all on default options.
 */
final class OverloadTrial implements Trial {
  private static final int HANDLERS = 64;
  private static final int SLOW_MILLIS = 500;
  private static final int QUICK_MILLIS = 10;

  private final String uri;
  private final boolean quorum;
  private final int callerCount;
  private final double quickShare;

  OverloadTrial(String uri, String queue, String callers, String methods) {
    this.uri = uri;
    quorum = queue.equals("quorum");
    callerCount = Integer.parseInt(callers);
    quickShare = methods.equals("mixed") ? 0.5 : 0;
  }

  @Override
  public Map<String, Double> run(double load, Duration time) {
    AtomicInteger openings = new AtomicInteger();
    List<RpcRuntime> callers = new ArrayList<>();
    try (RpcRuntime pod = Podrpc.builder(uri).quorumQueues(quorum).build()) {
      pod.serve(JobsServer.bind(new Jobs.Service()));
      while (callers.size() < callerCount) {
        callers.add(
            Podrpc.builder(uri)
                .breakerListener(
                    change -> openings.addAndGet(change.to() == BreakerState.OPEN ? 1 : 0))
                .build());
      }
      Map<String, Double> figures =
          offer(callers.stream().map(JobsClient::new).toList(), load, time);
      figures.put("Breakers that opened", (double) openings.get());
      return figures;
    } finally {
      callers.forEach(RpcRuntime::close);
      Podrpc.deleteQueue(uri, Jobs.QUEUE);
    }
  }

  private Map<String, Double> offer(List<JobsClient> clients, double load, Duration time) {
    double capacity =
        HANDLERS * 1000 / (quickShare * QUICK_MILLIS + (1 - quickShare) * SLOW_MILLIS);
    Random random = new Random(1);
    List<CompletableFuture<Long>> waits = new ArrayList<>();
    LongAdder answeredInTime = new LongAdder();
    long end = System.nanoTime() + time.toNanos();
    for (long due = System.nanoTime();
        due - end < 0;
        due += (long) (random.nextExponential() * 1e9 / (load * capacity))) {
      Load.sleepUntil(due);
      JobsClient client = clients.get(random.nextInt(clients.size()));
      long sentAt = System.nanoTime();
      waits.add(
          (random.nextDouble() < quickShare ? client.quick(QUICK_MILLIS) : client.slow(SLOW_MILLIS))
              .thenApply(
                  startedAt -> {
                    answeredInTime.add(startedAt - end < 0 ? 1 : 0);
                    return startedAt - sentAt;
                  })
              .exceptionally(failure -> -1L));
    }
    long[] sorted =
        waits.stream()
            .mapToLong(CompletableFuture::join)
            .filter(wait -> wait >= 0)
            .sorted()
            .toArray();
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put(Overload.GOODPUT, 100 * answeredInTime.sum() / (capacity * time.toMillis() / 1000));
    figures.put("Median wait of a successful call, ms", sorted[sorted.length / 2] / 1e6);
    return figures;
  }
}
