package dev.podrpc.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.RouteTable;
import java.util.UUID;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Finding a request's route among few and among many. */
@State(Scope.Benchmark)
public class Dispatch {
  private final RouteTable<Integer> few = table(500);
  private final RouteTable<Integer> many = table(5000);
  private final String uri = "/v1/things499/" + UUID.randomUUID() + "/stop";

  @Benchmark
  public Object among500() {
    return requireNonNull(few.match("POST", uri, 0));
  }

  @Benchmark
  public Object among5000() {
    return requireNonNull(many.match("POST", uri, 0));
  }

  private static RouteTable<Integer> table(int routes) {
    RouteTable<Integer> table = new RouteTable<>();
    IntStream.range(0, routes)
        .forEach(i -> table.add(Route.parse("POST /v1/things" + i + "/{id}/stop"), i));
    return table;
  }
}
