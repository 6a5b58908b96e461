package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcStatusException;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.annotation.RpcService;
import io.smallrye.mutiny.Multi;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Flux;

class StreamParameterTest extends BootFixture {
  record Line(@Positive int unitCount) {}

  @RpcService(queue = "uploads", encoding = Encoding.CBOR)
  interface Uploads {
    List<byte[]> upload(@NotBlank String name, @NotNull Stream<byte[]> chunks);

    Flow.Publisher<ByteBuffer> echo(Flow.Publisher<ByteBuffer> audio);

    List<String> words(Stream<@NotBlank String> words);

    int order(Stream<@Valid Line> lines);

    int reorder(@Valid Stream<Line> lines);

    CompletableFuture<Integer> watch(Flow.Publisher<@Valid Line> lines);

    Flux<Line> flux(Flux<@Valid Line> lines);

    Flux<Line> wholeFlux(@Valid Flux<Line> lines);

    Multi<String> multi(Multi<@NotBlank String> words);
  }

  @RpcClients(Uploads.class)
  static class Service implements Uploads {
    @Override
    @Transactional
    public List<byte[]> upload(String name, Stream<byte[]> chunks) {
      return chunks.toList();
    }

    @Override
    public Flow.Publisher<ByteBuffer> echo(Flow.Publisher<ByteBuffer> audio) {
      return audio;
    }

    @Override
    public List<String> words(Stream<String> words) {
      return words.toList();
    }

    @Override
    public int order(Stream<Line> lines) {
      return lines.mapToInt(Line::unitCount).sum();
    }

    @Override
    public int reorder(Stream<Line> lines) {
      return order(lines);
    }

    @Override
    public CompletableFuture<Integer> watch(Flow.Publisher<Line> lines) {
      return collect(lines).thenApply(all -> order(all.stream()));
    }

    @Override
    public Flux<Line> flux(Flux<Line> lines) {
      return lines;
    }

    @Override
    public Flux<Line> wholeFlux(Flux<Line> lines) {
      return lines;
    }

    @Override
    public Multi<String> multi(Multi<String> words) {
      return words;
    }
  }

  @Test
  void aBeanTakesStreamsInCborAndTheirItemsAreValidatedAsItReadsThem() {
    Uploads client = run(Service.class).getBean(StreamParameterTest_UploadsClient.class);
    ByteBuffer frame = ByteBuffer.wrap(new byte[] {0, -1});

    assertThat(client.upload("a", Stream.of(new byte[] {1}, new byte[] {2, -3})))
        .containsExactly(new byte[] {1}, new byte[] {2, -3});
    assertThat(collect(client.echo(publish(frame, frame))).join()).containsExactly(frame, frame);
    assertThat(client.words(Stream.of("a", "b"))).containsExactly("a", "b");
    assertThat(client.order(Stream.of(new Line(1), new Line(2)))).isEqualTo(3);
    assertThat(client.watch(publish(new Line(1), new Line(2))).join()).isEqualTo(3);

    assertInvalid(
        () -> client.upload(" ", Stream.empty()), "INVALID_FIELDS", "name must not be blank");
    assertInvalid(
        () -> client.words(Stream.of("a", " ")), "BAD_ITEM", "words[1] must not be blank");
    assertInvalid(
        () -> client.order(Stream.of(new Line(1), new Line(0))), "BAD_ITEM", "lines[1].unit_count");
    assertInvalid(() -> client.reorder(Stream.of(new Line(0))), "BAD_ITEM", "lines[0].unit_count");
    assertThatThrownBy(() -> client.watch(publish(new Line(1), new Line(0))).join())
        .cause()
        .isInstanceOf(RpcStatusException.class)
        .hasMessageContaining("lines[1].unit_count");
  }

  @Test
  void theItemsOfAFluxAndOfAMultiAreValidatedToo() {
    Uploads client = run(Service.class).getBean(StreamParameterTest_UploadsClient.class);
    Flux<Line> withBadLine = Flux.just(new Line(1), new Line(0));

    assertThat(client.flux(Flux.just(new Line(1))).toIterable()).containsExactly(new Line(1));
    assertThat(client.multi(Multi.createFrom().item("a")).subscribe().asStream().toList())
        .containsExactly("a");

    assertInvalid(() -> client.flux(withBadLine).blockLast(), "BAD_ITEM", "lines[1].unit_count");
    assertInvalid(
        () -> client.wholeFlux(withBadLine).blockLast(), "BAD_ITEM", "lines[1].unit_count");
    assertInvalid(
        () ->
            client
                .multi(Multi.createFrom().items("a", " "))
                .collect()
                .last()
                .await()
                .indefinitely(),
        "BAD_ITEM",
        "words[1] must not be blank");
  }

  private static void assertInvalid(Runnable call, String reason, String violation) {
    assertThatThrownBy(call::run)
        .isInstanceOf(RpcStatusException.class)
        .hasMessageContainingAll("400 " + reason, violation);
  }

  private static <T> Flow.Publisher<T> publish(T first, T second) {
    return subscriber -> {
      try (SubmissionPublisher<T> items = new SubmissionPublisher<>()) {
        items.subscribe(subscriber);
        items.submit(first);
        items.submit(second);
      }
    };
  }

  private static <T> CompletableFuture<List<T>> collect(Flow.Publisher<T> publisher) {
    CompletableFuture<List<T>> all = new CompletableFuture<>();
    publisher.subscribe(
        new Flow.Subscriber<T>() {
          private final List<T> items = new ArrayList<>();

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
            all.completeExceptionally(failure);
          }

          @Override
          public void onComplete() {
            all.complete(items);
          }
        });
    return all.orTimeout(20, TimeUnit.SECONDS);
  }
}
