package dev.podrpc.examples.spring.gateway;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

// snippet:events
/**
 * Passes a stream on to an HTTP client, one item at a time. It cancels the stream when that client
 * leaves.
 */
final class ServerSentEvents implements Flow.Subscriber<String> {
  private final SseEmitter emitter = new SseEmitter(0L);
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();

  static SseEmitter of(Flow.Publisher<String> items) {
    ServerSentEvents events = new ServerSentEvents();
    items.subscribe(events);
    return events.emitter;
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription.complete(given);
    emitter.onCompletion(given::cancel);
    given.request(1);
  }

  @Override
  public void onNext(String item) {
    try {
      emitter.send(item);
      subscription.join().request(1);
    } catch (IOException e) {
      subscription.join().cancel();
    }
  }

  @Override
  public void onError(Throwable failure) {
    emitter.completeWithError(failure);
  }

  @Override
  public void onComplete() {
    emitter.complete();
  }
}
// end:events
