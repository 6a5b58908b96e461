package dev.podrpc.mixed;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcRuntime;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** As a program, it serves as the pod "old". Its argument is the broker's URI. */
public final class FeaturesPod implements Features {
  private final Map<String, CompletableFuture<String>> events = new ConcurrentHashMap<>();

  public static void main(String[] arguments) {
    RpcRuntime runtime = RpcRuntime.builder("features").uri(arguments[0]).hostId("old").build();
    runtime.serve(FeaturesServer.bind(new FeaturesPod()));
    System.out.println("Serving");
  }

  @Override
  public Stream<Integer> count(int limit) {
    return Stream.iterate(0, i -> i + 1).limit(limit).onClose(() -> announce("stream closed"));
  }

  @Override
  public CompletableFuture<String> hold() {
    RpcContext.current().onCancel(() -> announce("call cancelled"));
    announce("call started");
    return new CompletableFuture<>();
  }

  @Override
  public void announce(String event) {
    futureOf(event).complete(event);
  }

  @Override
  public CompletableFuture<String> awaitEvent(String event) {
    return futureOf(event).copy();
  }

  @Override
  public CompletableFuture<Integer> echo(int number) {
    return CompletableFuture.completedFuture(number);
  }

  private CompletableFuture<String> futureOf(String event) {
    return events.computeIfAbsent(event, absent -> new CompletableFuture<>());
  }
}
