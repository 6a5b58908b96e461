package dev.podrpc.system;

import dev.podrpc.RpcStatusException;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.function.Function;
import java.util.stream.Stream;

/** A {@link Feed} whose lines come from a function of the test's. */
public record FeedService(Function<String, Stream<String>> source) implements Feed {
  @Override
  public Stream<String> lines(String name) {
    return source.apply(name);
  }

  /** It makes its items inside {@code request}, as many publishers do. A negative count fails. */
  @Override
  public Flow.Publisher<Long> numbers(long count) {
    if (count < 0) {
      throw new RpcStatusException(400, "NEGATIVE", "");
    }
    return subscriber ->
        subscriber.onSubscribe(
            new Flow.Subscription() {
              private long next;

              @Override
              public void request(long wanted) {
                for (long i = 0; i < wanted && next < count; i++) {
                  subscriber.onNext(next++);
                }
                if (next == count) {
                  subscriber.onComplete();
                }
              }

              @Override
              public void cancel() {}
            });
  }

  /** Sends the host id, and then stays silent. */
  @Override
  public Flow.Publisher<String> own(String hostId) {
    return subscriber -> {
      SubmissionPublisher<String> publisher = new SubmissionPublisher<>();
      publisher.subscribe(subscriber);
      publisher.submit(hostId);
    };
  }

  @Override
  public String echo(String text) {
    return text;
  }
}
