package dev.podrpc.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** A subscriber that keeps what it is told. */
final class Reader implements Flow.Subscriber<String> {
  final List<String> items = new ArrayList<>();
  final CompletableFuture<List<String>> end = new CompletableFuture<>();
  private final long firstRequest;
  Flow.Subscription subscription;

  Reader(Flow.Publisher<String> publisher, long firstRequest) {
    this.firstRequest = firstRequest;
    publisher.subscribe(this);
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription = given;
    given.request(firstRequest);
  }

  @Override
  public void onNext(String item) {
    items.add(item);
  }

  @Override
  public void onError(Throwable failure) {
    end.completeExceptionally(failure);
  }

  @Override
  public void onComplete() {
    end.complete(items);
  }
}
