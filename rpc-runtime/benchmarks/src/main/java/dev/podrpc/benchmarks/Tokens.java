package dev.podrpc.benchmarks;

import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** The contract that streams are measured through. Each item is 20 bytes of JSON. */
@RpcService(queue = Tokens.QUEUE)
public interface Tokens {
  String QUEUE = "bench.tokens";
  String TOKEN = "x".repeat(18);

  String one(long unused);

  Stream<String> many(long count);

  @Rpc(timeoutMillis = 60_000)
  Flow.Publisher<String> watch();

  /** Its {@code watch} sends one item, and then stays silent. */
  final class Service implements Tokens {
    private final LongAdder made = new LongAdder();

    long itemsMade() {
      return made.sum();
    }

    @Override
    public String one(long unused) {
      return TOKEN;
    }

    @Override
    public Stream<String> many(long count) {
      return Stream.generate(
              () -> {
                made.increment();
                return TOKEN;
              })
          .limit(count);
    }

    @Override
    public Flow.Publisher<String> watch() {
      return subscriber -> {
        SubmissionPublisher<String> publisher = new SubmissionPublisher<>(Runnable::run, 1);
        publisher.subscribe(subscriber);
        publisher.submit(TOKEN);
      };
    }
  }
}
