package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.RpcStatusException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.rig.MethodProxy;
import dev.podrpc.testing.BrokerLink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams that callers send. */
class InputStreamTest extends StreamFixture {
  private static String join(Stream<String> lines) {
    return lines.collect(Collectors.joining());
  }

  private static String length(Stream<String> lines) {
    return String.valueOf(lines.mapToLong(String::length).sum());
  }

  /** How the last handler's reading of its input ended. */
  private final CompletableFuture<String> read = new CompletableFuture<>();

  private final AtomicInteger taken = new AtomicInteger();

  @Test
  void anUploadArrivesWholeAndInOrderAndItsSourceIsClosed() {
    talkPod(InputStreamTest::join);
    List<String> lines = many(5000, i -> i + ",");

    assertThat(talk().upload("a b", watched(lines.stream())))
        .isEqualTo("a b:" + String.join("", lines));
    assertThat(closed).hasValue(1);
    assertThat(talk().upload("none", Stream.empty())).isEqualTo("none:");
  }

  @Test
  void resultsComeWhileTheCallerIsStillSending() {
    talkPod(InputStreamTest::join);

    try (Stream<String> back = talk().mirror(paused(""))) {
      Iterator<String> each = back.iterator();
      assertThat(each.next()).isEqualTo("first");
      gate.close();
      assertThat(each).toIterable().containsExactly("hold");
    }
  }

  @Test
  void manyStreamsOfSmallAndLargeItemsKeepTheirOwnOrder() {
    talkPod(InputStreamTest::join);
    TalkClient talk = talk();
    IntFunction<List<String>> items =
        stream ->
            many(300, i -> stream + "." + i + "x".repeat(i % 50 == stream ? 5000 + 300 * i : 0));

    assertThat(
            many(
                20,
                stream -> inBackground(() -> talk.mirror(items.apply(stream).stream()).toList())))
        .map(CompletableFuture::join)
        .isEqualTo(many(20, items));
  }

  @Test
  void partsOfDifferentStreamsShareAMessageInBothDirections() {
    MethodProxy ofPod = rig.own(new MethodProxy(rig.uri()));
    MethodProxy ofCaller = rig.own(new MethodProxy(rig.uri()));
    talkPod(InputStreamTest::join, options -> options.uri(ofPod.uri()));
    TalkClient talk =
        new TalkClient(caller(options -> options.uri(ofCaller.uri()))).withTimeout(LONG);
    List<SubmissionPublisher<Long>> sources =
        many(200, i -> new SubmissionPublisher<>(Runnable::run, 8));
    List<Long> back = new CopyOnWriteArrayList<>();
    List<CompletableFuture<List<Long>>> calls =
        sources.stream().map(each -> collect(talk.relay("a", each), back)).toList();
    eventually().until(() -> sources.stream().allMatch(each -> each.estimateMinimumDemand() > 0));
    long podBefore = published(ofPod);
    long callerBefore = published(ofCaller);

    for (int round = 1; round <= 5; round++) {
      int items = 200 * round;
      sources.forEach(each -> each.submit(1L));
      eventually().until(() -> back.size() == items);
    }

    assertThat(published(ofPod) - podBefore).isLessThan(back.size());
    assertThat(published(ofCaller) - callerBefore).isLessThan(back.size());
    sources.forEach(SubmissionPublisher::close);
    assertThat(calls).allSatisfy(call -> assertThat(call).succeedsWithin(LONG));
  }

  @Test
  void aSourceThatFailsGivesTheCallerItsExceptionAndTheHandlerNoEnd() {
    talkPod(this::record);
    RuntimeException failure = new UncheckedIOException(new IOException("disk"));
    Stream<String> source =
        Stream.of("a", "b")
            .peek(
                line -> {
                  if (line.equals("b")) {
                    throw failure;
                  }
                });

    assertThatThrownBy(() -> talk().upload("a", watched(source))).isSameAs(failure);
    assertThat(failureOf(read)).hasMessageContaining("cut short");
    assertThat(closed).hasValue(1);
  }

  @Test
  void aCallerThatClosesLeavesTheHandlerNoEnd() {
    talkPod(this::record);
    RpcRuntime caller = caller();
    CompletableFuture<String> result =
        inBackground(() -> new TalkClient(caller).upload("a", paused("")));
    eventually().until(() -> taken.get() == 1);

    caller.close();

    assertThat(failureOf(result)).isInstanceOf(BrokerUnavailableException.class);
    assertThat(failureOf(read)).hasMessageContaining("cut short");
  }

  @Test
  void aHandlerThatAnswersEarlyEndsTheCallAndClosesTheSource() {
    talkPod(lines -> lines.findFirst().orElseThrow());

    assertThat(talk().upload("a", watched(endless("x")))).isEqualTo("a:x1");
    eventually().until(() -> closed.get() == 1);
    assertThat(produced).hasValueLessThan(600);
  }

  @Test
  void aHandlersErrorReachesTheCallerAndNoFallbackAnswersOnceTheCallIsOpen() {
    talkPod(
        lines -> {
          throw new RpcStatusException(429, "OVERLOADED", "full");
        });
    TalkClient talk =
        new TalkClient(
            caller(
                options -> options.method("Talk.*", MethodPolicy.builder().attempts(3).build())));

    assertThatThrownBy(() -> talk.withFallback(joining()).upload("a", watched(endless("x"))))
        .hasMessageContaining("full");
    assertThat(count("podrpc.client.retries")).isZero();
    eventually().until(() -> closed.get() == 1);
  }

  @Test
  void untilTheCallIsOpenTheSourceIsUnreadAndRetriesAndFallbacksApply() {
    TalkClient talk =
        new TalkClient(
            caller(
                options -> options.method("Talk.*", MethodPolicy.builder().attempts(2).build())));
    assertThat(talk.withFallback(joining()).upload("a", watched(Stream.of("x", "y"))))
        .isEqualTo("local xy");
    assertThatThrownBy(() -> talk.mirror(watched(endless(""))).toList())
        .isInstanceOf(TargetUnavailableException.class);
    eventually().until(() -> closed.get() == 2);

    AtomicBoolean refuses = new AtomicBoolean(true);
    talkPod(
        InputStreamTest::join,
        options ->
            options.serverInterceptor(
                call -> {
                  if (refuses.getAndSet(false)) {
                    throw new RpcStatusException(429, "OVERLOADED", "");
                  }
                  return call.proceed();
                }));

    assertThat(talk.upload("a", Stream.of("x", "y"))).isEqualTo("a:xy");
    assertThat(refuses).isFalse();
    assertThat(produced).hasValue(0);
  }

  @Test
  void handlersThatBlockOnTheirInputCountAsStreams() {
    talkPod(InputStreamTest::join, options -> options.handlers(1).maxStreams(3));
    TalkClient talk = talk();
    List<CompletableFuture<String>> uploads =
        many(3, i -> inBackground(() -> talk.upload("a", paused(""))));
    gate.awaitArrivals(3);

    assertThat(talk.echo("free")).isEqualTo("free");
    assertThat(refusalOf(() -> talk.withTimeout(Duration.ofMillis(600)).upload("b", Stream.of(""))))
        .hasMessageContaining("maxStreams");
    gate.close();
    assertThat(uploads).map(CompletableFuture::join).containsOnly("a:firsthold");
  }

  @Test
  void theSourceAndTheHandlerRunInTheirOwnContexts() {
    talkPod(
        lines ->
            lines
                .map(line -> line + RpcContext.current().header("tenant").orElseThrow())
                .findAny()
                .orElseThrow());
    TalkClient talk = talk();
    Stream<String> source =
        Stream.generate(() -> RpcContext.current().header("tenant").orElseThrow()).limit(1);
    AtomicReference<String> answer = new AtomicReference<>();

    RpcContext.current().withHeader("tenant", "t").run(() -> answer.set(talk.upload("a", source)));

    assertThat(answer).hasValue("a:tt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pod", "caller", "both"})
  void bothDirectionsResumeAfterALostConnection(String loser) {
    BrokerLink podLink = rig.link();
    BrokerLink callerLink = rig.link();
    talkPod(InputStreamTest::join, options -> options.uri(podLink.uri()));
    TalkClient talk = new TalkClient(caller(options -> options.uri(callerLink.uri())));
    List<BrokerLink> lost =
        loser.equals("both")
            ? List.of(podLink, callerLink)
            : List.of(loser.equals("pod") ? podLink : callerLink);
    List<String> lines = many(3000, i -> i + "x".repeat(100));

    List<String> back =
        talk.mirror(lines.stream())
            .peek(
                line -> {
                  if (taken.incrementAndGet() % 1000 == 500) {
                    lost.forEach(BrokerLink::cut);
                    lost.forEach(BrokerLink::restore);
                  }
                })
            .toList();

    assertThat(back).isEqualTo(lines);
  }

  @Test
  void uploadsOfMoreThanThePodsMemoryAllFinish() {
    talkPod(lines -> gate.pass("") + length(lines), options -> options.maxBufferedBytes(1 << 20));
    TalkClient talk = talk().withTimeout(LONG);
    String chunk = "x".repeat(200_000);
    List<CompletableFuture<String>> uploads =
        many(
            8,
            i ->
                inBackground(
                    () ->
                        talk.upload(
                            "a",
                            Stream.generate(() -> chunk)
                                .limit(5)
                                .peek(each -> produced.incrementAndGet()))));
    eventually().until(() -> produced.get() >= 2);

    gate.close();

    assertThat(uploads).map(CompletableFuture::join).containsOnly("a:1000000");
  }

  @Test
  void aClosingPodLetsAnUploadFinish() {
    RpcServer server = talkPod(InputStreamTest::join);
    CompletableFuture<String> result = inBackground(() -> talk().upload("a", paused("")));
    gate.awaitArrivals(1);

    CompletableFuture<?> closing = CompletableFuture.runAsync(server::close, NEW_THREAD);
    eventually().until(server::isDrained);
    gate.close();

    assertThat(result.join()).isEqualTo("a:firsthold");
    assertThat(closing).succeedsWithin(LONG);
  }

  @Test
  void itemsThatCannotBeSentOrReadEndTheCallWithTheirCause() {
    TalkService service = new TalkService(this::record);
    rig.serve(
        rig.runtime("talk", options -> options.hostId("a").maxMessageBytes(10_000)),
        TalkServer.bind(service));
    TalkClient strict = new TalkClient(caller(options -> options.maxMessageBytes(10_000)));

    assertThatThrownBy(() -> strict.upload("a", Stream.of("x".repeat(20_000))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("an item cannot be sent", "maxMessageBytes");
    assertThat(failureOf(read)).hasMessageContaining("cut short");
    assertThatThrownBy(() -> talk().upload("a", Stream.of("x".repeat(20_000))))
        .hasMessageContainingAll("BAD_ITEM", "maxMessageBytes");
    assertThatThrownBy(() -> strict.upload("a", null)).hasMessageContaining("its stream is null");

    CompletableFuture<?> kept =
        CompletableFuture.runAsync(
            () -> new Talk_ChangedClient(caller()).keep(Stream.of("one")), NEW_THREAD);
    eventually().until(() -> !service.kept.isEmpty());
    assertThat(
            collect(service.kept.remove(), new ArrayList<>())
                .handle((items, failure) -> failure)
                .join())
        .hasMessageContaining("cannot be read");
    assertThat(failureOf(kept)).hasMessageContaining("BAD_ITEM");
  }

  @Test
  void contractsThatDifferAboutAStreamGetAClearError() {
    talkPod(InputStreamTest::join);
    Talk.Changed changed = new Talk_ChangedClient(caller());

    assertThatThrownBy(() -> changed.upload("a"))
        .hasMessageContainingAll("STREAM_NOT_ACCEPTED", "takes a stream");
    assertThatThrownBy(() -> changed.echo("a", watched(Stream.of(""))))
        .hasMessageContainingAll("STREAM_NOT_ACCEPTED", "takes no stream");
    assertThatThrownBy(() -> changed.mirror(Stream.of("a")))
        .hasMessageContaining("where one result was due");
    assertThat(closed).hasValue(1);
  }

  private static TalkClient.Fallback joining() {
    return new TalkClient.Fallback() {
      @Override
      public String upload(RpcException failure, String name, Stream<String> lines) {
        return "local " + join(lines);
      }
    };
  }

  private static long published(MethodProxy proxy) {
    return proxy.sent().stream()
        .filter(sent -> sent.method() instanceof AMQP.Basic.Publish)
        .count();
  }

  private String record(Stream<String> lines) {
    try {
      read.complete(join(lines.peek(line -> taken.incrementAndGet())));
    } catch (CancellationException e) {
      read.completeExceptionally(new IllegalStateException(e.getMessage()));
    }
    return "a part";
  }

  private Stream<String> watched(Stream<String> source) {
    return source.onClose(closed::incrementAndGet);
  }

  private TalkClient talk() {
    return new TalkClient(caller());
  }

  private RpcServer talkPod(Function<Stream<String>, String> upload) {
    return talkPod(upload, options -> options);
  }

  private RpcServer talkPod(
      Function<Stream<String>, String> upload, UnaryOperator<RpcRuntime.Builder> options) {
    return rig.serve(
        rig.runtime("talk", builder -> options.apply(builder.hostId("a"))),
        TalkServer.bind(new TalkService(upload)));
  }
}
