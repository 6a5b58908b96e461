package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Contracts in Reactor's and Mutiny's types. Each test runs with either on both sides. */
@Tag("broker-neutral")
class ReactiveTest extends LabTest {
  // snippet:reactor
  @RpcService(queue = "speech.request")
  interface Speech {
    @Rpc("POST /v1/translations")
    Mono<String> translate(String text);

    @Rpc("POST /v1/transcripts")
    Flux<String> transcribe(Flux<String> audio);
  }

  // end:reactor

  // snippet:mutiny
  @RpcService(queue = "speech.request")
  interface MutinySpeech {
    @Rpc("POST /v1/translations")
    Uni<String> translate(String text);

    @Rpc("POST /v1/transcripts")
    Multi<String> transcribe(Multi<String> audio);
  }

  // end:mutiny

  @RpcService(queue = "speech.request")
  interface PlainSpeech {
    @Rpc("POST /v1/translations")
    String translate(String text);

    @Rpc("POST /v1/transcripts")
    Stream<String> transcribe(Stream<String> audio);
  }

  @RpcService(queue = "shelf.request")
  interface Shelf {
    record Book(String title) {}

    Mono<Book> find(String title);

    Mono<List<Book>> all();

    Mono<Void> add(String title);

    Mono<Long> count(Flux<? extends Book> books);
  }

  @RpcEvents(exchange = "shelf.event")
  interface ShelfEvents {
    Uni<Void> added(String title);
  }

  @RpcService(queue = "context.request")
  interface Witness {
    String tenant();
  }

  enum Library {
    REACTOR,
    MUTINY
  }

  /** A client of either library, in Reactor's types, so that one test can drive both. */
  private record Caller(
      BiFunction<String, Duration, Mono<String>> translate,
      Function<Flux<String>, Flux<String>> transcribe) {
    Mono<String> translate(String text) {
      return translate.apply(text, LONG);
    }
  }

  private final List<String> seen = new CopyOnWriteArrayList<>();

  @ParameterizedTest
  @EnumSource
  void nothingIsSentBeforeASubscriptionAndEachSubscriptionIsACall(Library library) {
    serve(library);
    Caller client = clientOf(library);

    Mono<String> hello = client.translate("hello");
    Flux<String> words = client.transcribe().apply(Flux.just("a", "b"));
    assertThat(client.translate("first").block()).isEqualTo("FIRST");
    assertThat(seen).containsExactly("first");

    assertThat(hello.repeat(1).collectList().block()).containsExactly("HELLO", "HELLO");
    assertThat(words.repeat(1).collectList().block()).containsExactly("A", "B", "A", "B");
    assertThat(seen).containsExactly("first", "hello", "hello", "transcribe", "transcribe");
  }

  @ParameterizedTest
  @EnumSource
  void eachSideChoosesItsOwnTypes(Library library) {
    serve(library);
    Caller other = clientOf(library == Library.REACTOR ? Library.MUTINY : Library.REACTOR);
    PlainSpeech plain = new ReactiveTest_PlainSpeechClient(caller());

    assertThat(other.translate("x").block()).isEqualTo("X");
    assertThat(other.transcribe().apply(Flux.range(0, 500).map(i -> "n" + i)).count().block())
        .isEqualTo(500);
    assertThat(plain.translate("x")).isEqualTo("X");
    try (Stream<String> words = plain.transcribe(Stream.of("a", "b"))) {
      assertThat(words.toList()).containsExactly("A", "B");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anErrorArrivesAsItself(Library library) {
    serve(library);

    assertThatThrownBy(() -> clientOf(library).translate("fail").block())
        .isInstanceOfSatisfying(
            RpcStatusException.class, e -> assertThat(e.reason()).isEqualTo("NO_WORD"));
  }

  @ParameterizedTest
  @EnumSource
  void cancellingCancelsTheHandlersResultAndTheCallersSource(Library library) {
    serve(library);
    Caller client = clientOf(library);

    Disposable call = client.translate("never").subscribe();
    eventually().until(() -> seen.contains("never"));
    call.dispose();
    eventually().until(() -> seen.contains("result cancelled"));

    Flux<String> endless =
        Flux.just("a").concatWith(Flux.never()).doOnCancel(() -> seen.add("source cancelled"));
    assertThat(client.transcribe().apply(endless).blockFirst()).isEqualTo("A");
    eventually().until(() -> seen.containsAll(List.of("stream ended", "source cancelled")));
  }

  @ParameterizedTest
  @EnumSource
  void theDeadlineCancelsTheHandlersResult(Library library) {
    serve(library);
    Caller client = clientOf(library);
    assertThat(client.translate("first").block()).isEqualTo("FIRST");

    assertThatThrownBy(() -> client.translate().apply("never", Duration.ofSeconds(2)).block())
        .isInstanceOf(RpcTimeoutException.class);
    eventually().until(() -> seen.contains("result cancelled"));
  }

  @ParameterizedTest
  @EnumSource
  void theContextFollowsAPipelineToAnotherThread(Library library) {
    serve(library);
    rig.serve(
        rig.runtime("witness"),
        ReactiveTest_WitnessServer.bind(
            () -> RpcContext.current().header("tenant").orElse("nobody")));
    Caller client = clientOf(library);

    Mono<String> made =
        RpcContext.current().withHeader("tenant", "acme").get(() -> client.translate("nested"));

    assertThat(made.block()).isEqualTo("acme");
  }

  @Test
  void aMonoCanBeEmptyButAMissingListIsAnEmptyList() {
    rig.serve(rig.runtime("shelf"), ReactiveTest_ShelfServer.bind(new EmptyShelf()));
    Shelf shelf = new ReactiveTest_ShelfClient(caller());

    assertThat(shelf.find("x").blockOptional()).isEmpty();
    assertThat(shelf.all().block()).isEmpty();
    assertThat(shelf.add("x").blockOptional()).isEmpty();
    assertThat(shelf.count(Flux.just(new Shelf.Book("a"), new Shelf.Book("b"))).block())
        .isEqualTo(2);
    assertThat(seen).containsExactly("x");
  }

  @Test
  void aFallbackAnswersInTheContractsType() {
    Speech speech =
        new ReactiveTest_SpeechClient(caller())
            .withFallback(
                new ReactiveTest_SpeechClient.Fallback() {
                  @Override
                  public Mono<String> translate(RpcException failure, String text) {
                    return Mono.just("no " + text);
                  }
                });

    assertThat(speech.translate("x").block()).isEqualTo("no x");
  }

  @Test
  void anEventIsPublishedWhenItIsSubscribedTo() {
    RpcRuntime runtime = rig.runtime("shelf");
    var unused =
        runtime.subscribeEachPod(
            ReactiveTest_ShelfEventsSubscriber.bind(
                title -> Uni.createFrom().voidItem().invoke(() -> seen.add(title))));
    ShelfEvents events = new ReactiveTest_ShelfEventsPublisher(runtime);

    Uni<Void> second = events.added("second");
    events.added("first").await().indefinitely();
    eventually().until(() -> seen.equals(List.of("first")));
    second.await().indefinitely();

    eventually().until(() -> seen.equals(List.of("first", "second")));
  }

  private void serve(Library library) {
    RpcRuntime runtime = rig.runtime("speech", options -> options.propagateHeaders("tenant"));
    rig.serve(
        runtime,
        library == Library.REACTOR
            ? ReactiveTest_SpeechServer.bind(new WithReactor(runtime))
            : ReactiveTest_MutinySpeechServer.bind(new WithMutiny(runtime)));
  }

  private Caller clientOf(Library library) {
    if (library == Library.REACTOR) {
      var client = new ReactiveTest_SpeechClient(caller());
      return new Caller(
          (text, timeout) -> client.withTimeout(timeout).translate(text), client::transcribe);
    }
    var client = new ReactiveTest_MutinySpeechClient(caller());
    return new Caller(
        (text, timeout) ->
            fluxOf(client.withTimeout(timeout).translate(text).toMulti()).singleOrEmpty(),
        audio ->
            fluxOf(
                client.transcribe(
                    Multi.createFrom().publisher(JdkFlowAdapter.publisherToFlowPublisher(audio)))));
  }

  private static Flux<String> fluxOf(Flow.Publisher<String> items) {
    return JdkFlowAdapter.flowPublisherToFlux(items);
  }

  private static String upper(String text) {
    if (text.equals("fail")) {
      throw new RpcStatusException(404, "NO_WORD", "");
    }
    return text.toUpperCase(java.util.Locale.ROOT);
  }

  @RpcService(queue = "context.request")
  interface ReactiveWitness {
    @Rpc("POST /Witness/tenant")
    Mono<String> tenant();
  }

  @RpcService(queue = "context.request")
  interface MutinyWitness {
    @Rpc("POST /Witness/tenant")
    Uni<String> tenant();
  }

  private final class WithReactor implements Speech {
    private final ReactiveWitness witness;

    WithReactor(RpcRuntime runtime) {
      witness = new ReactiveTest_ReactiveWitnessClient(runtime);
    }

    @Override
    public Mono<String> translate(String text) {
      seen.add(text);
      return switch (text) {
        case "never" -> Mono.<String>never().doOnCancel(() -> seen.add("result cancelled"));
        case "nested" -> askLater();
        default -> Mono.just(text).map(ReactiveTest::upper);
      };
    }

    private Mono<String> askLater() {
      // snippet:nested
      return Mono.delay(Duration.ofMillis(1)).flatMap(tick -> witness.tenant());
      // end:nested
    }

    @Override
    public Flux<String> transcribe(Flux<String> audio) {
      seen.add("transcribe");
      return audio
          .map(ReactiveTest::upper)
          .doOnCancel(() -> seen.add("stream ended"))
          .doOnError(cut -> seen.add("stream ended"));
    }
  }

  private final class WithMutiny implements MutinySpeech {
    private final MutinyWitness witness;

    WithMutiny(RpcRuntime runtime) {
      witness = new ReactiveTest_MutinyWitnessClient(runtime);
    }

    @Override
    public Uni<String> translate(String text) {
      seen.add(text);
      return switch (text) {
        case "never" ->
            Uni.createFrom()
                .<String>nothing()
                .onCancellation()
                .invoke(() -> seen.add("result cancelled"));
        case "nested" -> Uni.createFrom().voidItem().emitOn(NEW_THREAD).chain(witness::tenant);
        default -> Uni.createFrom().item(text).map(ReactiveTest::upper);
      };
    }

    @Override
    public Multi<String> transcribe(Multi<String> audio) {
      seen.add("transcribe");
      return audio
          .map(ReactiveTest::upper)
          .onCancellation()
          .invoke(() -> seen.add("stream ended"))
          .onFailure()
          .invoke(() -> seen.add("stream ended"));
    }
  }

  private final class EmptyShelf implements Shelf {
    @Override
    public Mono<Book> find(String title) {
      return Mono.empty();
    }

    @Override
    public Mono<List<Book>> all() {
      return Mono.empty();
    }

    @Override
    public Mono<Void> add(String title) {
      return Mono.fromRunnable(() -> seen.add(title));
    }

    @Override
    public Mono<Long> count(Flux<? extends Book> books) {
      return books.count();
    }
  }
}
