package frozen;

import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTarget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.Function;
import java.util.stream.Stream;

/** Returns what it expects of each step, mapped to what it saw. */
public class Program implements Shelf, Function<RpcRuntime, Map<String, String>> {
  private final List<String> reserved = new CopyOnWriteArrayList<>();

  @Override
  @SuppressWarnings({"unchecked", "rawtypes"})
  public Map<String, String> apply(RpcRuntime runtime) {
    runtime.serve(ShelfServer.bind(this));
    ShelfClient shelf = new ShelfClient(runtime).withTimeout(Duration.ofSeconds(20));
    Map<String, String> seen = new LinkedHashMap<>();

    seen.put("[a/b, null, 2]", shelf.titles("a/b", 2).toString());
    seen.put("3", shelf.count(new List[] {List.of("x"), List.of("y", "z")}).join().toString());
    shelf.ping("pod");
    shelf.reserve("pod", 7, "");
    seen.put("[pod 7 ]", reserved.toString());
    seen.put(
        "[frozen.pod.request, frozen.request#a/b, frozen.request#count]",
        new ArrayList<>(runtime.health().breakers().keySet()).toString());

    seen.put("[a, b]", shelf.words("a b").toList().toString());
    CompletableFuture<String> event = new CompletableFuture<>();
    shelf.events("pod").subscribe(new Flow.Subscriber<>() {
      public void onSubscribe(Flow.Subscription subscription) { subscription.request(1); }
      public void onNext(String item) { event.complete(item); }
      public void onError(Throwable failure) { event.completeExceptionally(failure); }
      public void onComplete() { event.complete("none"); }
    });
    seen.put("opened on pod", event.join());

    runtime.targetControl("program").holdOpen(RpcTarget.shared(Shelf.class), "down");
    ShelfClient safe =
        shelf.withFallback(
            new ShelfClient.Fallback() {
              @Override
              public List<String> titles(RpcException failure, String row, int limit) {
                return List.of("fallback");
              }
            });
    seen.put("stale [a/b, null, 2]", "stale " + safe.titles("a/b", 2));
    seen.put("[fallback]", safe.titles("new", 1).toString());
    seen.put("Shelf.titles", "sent");
    try {
      shelf.after(Duration.ofSeconds(1)).titles("a/b", 2);
    } catch (CircuitOpenException e) {
      seen.put("Shelf.titles", e.method());
    }
    return seen;
  }

  @Override
  public List<String> titles(String row, int limit) {
    return Arrays.asList(row, null, String.valueOf(limit));
  }

  @Override
  public CompletableFuture<Integer> count(List<String>[] rows) {
    return CompletableFuture.completedFuture(Arrays.stream(rows).mapToInt(List::size).sum());
  }

  @Override
  public void reserve(String hostId, long readerId, String note) {
    reserved.add(hostId + " " + readerId + " " + note);
  }

  @Override
  public Stream<String> words(String text) {
    return Stream.of(text.split(" "));
  }

  @Override
  public Flow.Publisher<String> events(String hostId) {
    return subscriber -> {
      try (SubmissionPublisher<String> publisher = new SubmissionPublisher<>()) {
        publisher.subscribe(subscriber);
        publisher.submit("opened on " + hostId);
      }
    };
  }
}
