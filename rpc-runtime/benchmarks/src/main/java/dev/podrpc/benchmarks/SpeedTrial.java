package dev.podrpc.benchmarks;

import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * The figures by which two versions are compared. Both use the same queues, so each run starts its
 * own pod. The load is the number of callers.
 */
final class SpeedTrial implements Trial {
  private static final int STREAM_ITEMS = 10_000;

  private final String uri;

  SpeedTrial(String uri) {
    this.uri = uri;
  }

  @Override
  public Map<String, Double> run(double load, Duration time) {
    Map<String, Double> figures = new LinkedHashMap<>();
    try (Podrpc podrpc = new Podrpc(uri)) {
      measureCalls("idempotent", podrpc::call, (int) load, time, figures);
      measureCalls("not idempotent", podrpc::callOnce, (int) load, time, figures);
      figures.put(
          "p50 beside the release, µs",
          Load.micros(Load.closed(podrpc::call, 1, time.dividedBy(2)), 50));
    }
    figures.put("Items/s of a stream beside the release", itemsPerSecond(time));
    return figures;
  }

  private static void measureCalls(
      String kind, Load.Action call, int callers, Duration time, Map<String, Double> figures) {
    RoundTrips.warmUp(call, time);
    long before = BrokerProcess.cpuNanos();
    Histogram calls = Load.closed(call, callers, time);
    long brokerNanos = BrokerProcess.cpuNanos() - before;
    figures.put("Calls/s beside the release, " + kind, callers * 1e9 / calls.getMean());
    figures.put(
        "The broker's CPU time for a call, " + kind + ", µs",
        brokerNanos / 1e3 / calls.getTotalCount());
  }

  private double itemsPerSecond(Duration time) {
    try (RpcRuntime pod = Podrpc.builder(uri).build();
        RpcRuntime caller = Podrpc.builder(uri).build()) {
      pod.serve(TokensServer.bind(new Tokens.Service()));
      Tokens tokens = new TokensClient(caller);
      Load.Action read =
          () -> Contender.check(tokens.many(STREAM_ITEMS).toList().size() == STREAM_ITEMS);
      Load.closed(read, 1, time.dividedBy(3));
      return STREAM_ITEMS * 1e9 / Load.closed(read, 1, time).getMean();
    } finally {
      Podrpc.deleteQueue(uri, Tokens.QUEUE);
    }
  }
}
