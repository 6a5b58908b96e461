package dev.podrpc.mixed;

import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Uses one feature. As a program, it prints what it saw, and its arguments are the broker's URI,
 * the queue prefix and the scenario.
 */
public final class FeaturesCaller {
  /** A caller's first credit is 256 items. */
  public static final int STREAM_ITEMS = 2000;

  public static final int BURST_CALLS = 3000;

  /** It is below the 20 seconds after which a pod closes a stream that gets no credit. */
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  public enum Scenario {
    STREAM,
    CANCEL,
    ONE_WAY,
    PODS,
    BURSTS
  }

  private FeaturesCaller() {}

  public static void main(String[] arguments) {
    try (RpcRuntime runtime = connect(arguments[0], arguments[1])) {
      System.out.println("= " + run(Scenario.valueOf(arguments[2]), runtime));
    }
  }

  public static RpcRuntime connect(String uri, String queuePrefix) {
    RpcRuntime.Builder builder = RpcRuntime.builder("features-caller").uri(uri);
    return (queuePrefix.isEmpty() ? builder : builder.queuePrefix(queuePrefix)).build();
  }

  public static List<?> run(Scenario scenario, RpcRuntime runtime) {
    FeaturesClient client = new FeaturesClient(runtime).withTimeout(TIMEOUT);
    return switch (scenario) {
      case STREAM -> client.count(STREAM_ITEMS).toList();
      case CANCEL -> cancel(client);
      case ONE_WAY -> {
        client.after(Duration.ZERO).announce("sent one way");
        yield List.of(client.awaitEvent("sent one way").join());
      }
      case PODS -> {
        client.announce("connected"); // The search then has all its time for the answers.
        yield runtime.pods(Features.class);
      }
      case BURSTS -> bursts(client);
    };
  }

  private static List<String> cancel(FeaturesClient client) {
    // A deadline cancels a handler too, so these two have one that outlasts the test.
    FeaturesClient patient = client.withTimeout(Duration.ofMinutes(5));
    CompletableFuture<String> call = patient.hold();
    client.awaitEvent("call started").join();
    call.cancel(true);
    try (Stream<Integer> endless = patient.count(Integer.MAX_VALUE)) {
      endless.iterator().next();
    }
    return Stream.of("call cancelled", "stream closed").map(client::awaitEvent).toList().stream()
        .map(CompletableFuture::join)
        .toList();
  }

  private static List<Integer> bursts(FeaturesClient client) {
    List<Integer> answers = new ArrayList<>();
    for (int first = 0; first < BURST_CALLS; first += 100) {
      List<CompletableFuture<Integer>> burst =
          IntStream.range(first, first + 100).mapToObj(client::echo).toList();
      burst.forEach(call -> answers.add(call.join()));
    }
    return answers;
  }
}
