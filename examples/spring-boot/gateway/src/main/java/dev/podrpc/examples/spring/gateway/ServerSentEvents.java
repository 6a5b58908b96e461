package dev.podrpc.examples.spring.gateway;

import dev.podrpc.RpcStatusException;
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
    try {
      // The status line may have been sent, so only an event can tell the client.
      emitter.send(SseEmitter.event().name("error").data(reasonOf(failure)));
      emitter.complete();
    } catch (IOException e) {
      emitter.completeWithError(e);
    }
  }

  @Override
  public void onComplete() {
    emitter.complete();
  }

  private static String reasonOf(Throwable failure) {
    return failure instanceof RpcStatusException error ? error.reason() : "UNAVAILABLE";
  }
}
// end:events
