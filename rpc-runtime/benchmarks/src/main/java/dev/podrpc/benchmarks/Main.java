package dev.podrpc.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs the named parts against {@code AMQP_URI}, and prints their table: {@code trips}, {@code
 * calls}, {@code bytes}, {@code live}, {@code upload}, {@code release}, {@code overload}, {@code
 * hedging}, {@code streams}, {@code keys}, {@code events}, {@code growth}, {@code jmh}, {@code
 * virtual}. With {@code quick} each runs for a moment only.
 */
public final class Main {
  private static final Map<String, String> JMH_MEASURES =
      Map.of(
          "ClosedBreakers",
          "Permit and success, two threads, ns",
          "Rejections",
          "Rejection, ns",
          "Dispatch",
          "Finding a route, ns");

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    List<String> parts = List.of(arguments);
    Plan plan = Plan.of(uri(), parts.contains("quick"));
    Results results = new Results();
    if (parts.contains("trips")) {
      new RoundTrips(plan, results).measure();
      Files.writeString(
          Path.of("throughput.svg"),
          Chart.svg(RoundTrips.THROUGHPUT + ", 300-byte body", results.of(RoundTrips.THROUGHPUT)));
    }
    if (parts.contains("calls")) {
      SmallCalls.measure(plan, results);
    }
    if (parts.contains("bytes")) {
      Bytes.measure(plan, results);
    }
    if (parts.contains("live")) {
      LiveCalls.measure(plan, results);
    }
    if (parts.contains("upload")) {
      Uploads.measure(plan, results);
    }
    if (parts.contains("release")) {
      AgainstRelease.measure(plan, results);
    }
    if (parts.contains("overload")) {
      new Overload(plan, results).measure();
      Files.writeString(Path.of("goodput.svg"), GoodputChart.svg(results));
    }
    if (parts.contains("hedging")) {
      new Hedging(plan, results).measure();
    }
    if (parts.contains("streams")) {
      new Streams(plan, results).measure();
    }
    if (parts.contains("keys")) {
      new Keys(plan, results).measure();
    }
    if (parts.contains("events")) {
      new Events(plan, results).measure();
    }
    if (parts.contains("growth")) {
      new Growth(plan, results).measure();
    }
    if (parts.contains("jmh")) {
      jmh(plan, results);
    }
    if (parts.contains("virtual")) {
      new Growth(plan, results).onVirtualThreads();
    }
    System.out.write(results.markdown().getBytes(UTF_8));
    System.out.flush();
  }

  static String uri() {
    return requireNonNull(
        System.getenv("AMQP_URI"), "set AMQP_URI to a RabbitMQ that may be loaded");
  }

  /** One fork of each benchmark in turn, several times over. */
  private static void jmh(Plan plan, Results results) throws RunnerException {
    TimeValue iteration = TimeValue.milliseconds(plan.trial().toMillis() / 3);
    for (int run = 0; run < plan.runs(); run++) {
      OptionsBuilder options = new OptionsBuilder();
      options
          .mode(Mode.AverageTime)
          .timeUnit(NANOSECONDS)
          .forks(plan.isQuick() ? 0 : 1)
          .warmupIterations(2)
          .warmupTime(iteration)
          .measurementIterations(1)
          .measurementTime(iteration)
          .shouldFailOnError(true)
          .verbosity(VerboseMode.SILENT);
      for (RunResult result : new Runner(options.build()).run()) {
        String[] name = result.getParams().getBenchmark().split("\\.", -1);
        results.add(
            requireNonNull(JMH_MEASURES.get(name[name.length - 2])),
            name[name.length - 1],
            result.getPrimaryResult().getScore());
      }
    }
  }
}
