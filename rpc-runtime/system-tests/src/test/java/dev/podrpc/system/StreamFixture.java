package dev.podrpc.system;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What the tests of streams share. */
abstract class StreamFixture extends LabTest {
  final AtomicInteger produced = new AtomicInteger();
  final AtomicInteger closed = new AtomicInteger();

  RpcServer serve(Function<String, Stream<String>> lines) {
    return serve(lines, options -> options);
  }

  RpcServer serve(
      Function<String, Stream<String>> lines, UnaryOperator<RpcRuntime.Builder> options) {
    return rig.serve(
        rig.runtime("feed", builder -> options.apply(builder.hostId("a").meterRegistry(meters))),
        FeedServer.bind(
            new FeedService(name -> lines.apply(name).onClose(closed::incrementAndGet))));
  }

  FeedClient feed() {
    return new FeedClient(caller());
  }

  Stream<String> endless(String text) {
    return Stream.of(text)
        .flatMap(each -> Stream.generate(() -> each + produced.incrementAndGet()));
  }

  /** One item, and a second once the gate is open. */
  Stream<String> paused(String name) {
    return Stream.of("first", "hold").map(gate::holdSome);
  }

  static <T> CompletableFuture<List<T>> collect(Flow.Publisher<T> publisher, List<T> items) {
    CompletableFuture<List<T>> result = new CompletableFuture<>();
    publisher.subscribe(
        new Flow.Subscriber<T>() {
          @Override
          public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
          }

          @Override
          public void onNext(T item) {
            items.add(item);
          }

          @Override
          public void onError(Throwable failure) {
            result.completeExceptionally(failure);
          }

          @Override
          public void onComplete() {
            result.complete(items);
          }
        });
    return result;
  }
}
