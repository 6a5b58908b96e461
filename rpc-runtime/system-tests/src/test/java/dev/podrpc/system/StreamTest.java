package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcException;
import dev.podrpc.RpcInterceptor;
import dev.podrpc.RpcProtocolException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.TooManyCallsException;
import dev.podrpc.rig.Peer;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamTest extends StreamFixture {
  @Test
  void eitherFormCanCallTheOther() {
    List<String> lines = many(2000, i -> "\"é\n" + i + "x".repeat(i % 500 == 0 ? 300_000 : 0));
    List<Long> numbers = many(2000, i -> (long) i);
    serve(name -> name.isEmpty() ? Stream.empty() : lines.stream());
    Feed feed = feed();
    Feed.Swapped swapped = new Feed_SwappedClient(caller());

    assertThat(feed.lines("x").toList()).isEqualTo(lines);
    assertThat(feed.lines("")).isEmpty();
    assertThat(collect(swapped.lines("x"), new ArrayList<>()).join()).isEqualTo(lines);
    assertThat(collect(feed.numbers(2000), new ArrayList<>()).join()).isEqualTo(numbers);
    assertThat(swapped.numbers(2000).toList()).isEqualTo(numbers);
    assertThat(swapped.own("a").findFirst()).contains("a");
    eventually().until(() -> closed.get() == 3);
  }

  @Test
  void anErrorComesAfterTheItemsBeforeIt() {
    serve(
        name -> Stream.of("1", "2", "x").map(each -> String.valueOf(Integer.parseInt(each))),
        options ->
            options.mapException(
                NumberFormatException.class, e -> new RpcStatusException(400, "NO_NUMBER", "")));
    List<String> read = new ArrayList<>();

    assertThatThrownBy(() -> feed().lines("x").forEach(read::add))
        .isInstanceOf(RpcStatusException.class)
        .hasMessageContaining("NO_NUMBER");

    assertThat(read).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource({"1, 300", "100000, 6"})
  void aReaderThatStopsStopsTheProducerAndDelaysNoOtherCall(int itemSize, int mostProduced) {
    serve(name -> endless("x".repeat(itemSize)), options -> options.handlers(1).prefetch(1));
    Feed feed = feed();

    try (Stream<String> lines = feed.lines("x")) {
      assertThat(lines.iterator().next()).endsWith("x1");
      assertThat(many(200, i -> feed.echo("x"))).containsOnly("x");
      assertThat(produced.get()).isBetween(2, mostProduced);
    }

    eventually().until(() -> closed.get() == 1);
  }

  @Test
  void theTimeoutBoundsOnlyTheWaitForTheFirstItem() {
    serve(name -> name.equals("late") ? Stream.of("hold").map(gate::holdSome) : paused(name));
    Feed feed = feed().withTimeout(Duration.ofSeconds(2));
    Iterator<String> started = feed.lines("x").iterator();
    started.next();

    assertThatThrownBy(() -> feed.lines("late").forEach(line -> {}))
        .isInstanceOf(RpcTimeoutException.class)
        .hasMessageContaining("no first item within 2000 ms");
    eventually().until(() -> closed.get() == 1);
    gate.close();

    assertThat(started).toIterable().containsExactly("hold");
  }

  @Test
  void aStreamThatIsClosedWhileItIsReadNeverLooksComplete() {
    serve(this::paused);
    Stream<String> lines = feed().lines("x");
    CompletableFuture<List<String>> reading = inBackground(lines::toList);
    gate.awaitArrivals(1);

    lines.close();

    assertThatThrownBy(reading::join).hasRootCauseInstanceOf(CancellationException.class);
    eventually().until(() -> closed.get() == 1);
  }

  @Test
  void aSourceThatStopsAtTheDeadlineDoesNotLookComplete() {
    serve(
        name ->
            Stream.generate(() -> "x")
                .takeWhile(each -> !RpcContext.current().isCancelled())
                .filter(each -> false));

    Peer.Requests replies = rig.peer().listen("stream.replies");
    rig.peer()
        .publish(
            Feed.QUEUE,
            new AMQP.BasicProperties.Builder()
                .replyTo("stream.replies")
                .correlationId("1")
                .headers(Map.of("podrpc-stream-items", 1, "podrpc-timeout-ms", 500))
                .build(),
            "{\"uri\":\"/v1/lines\",\"method\":\"GET\"}".getBytes(UTF_8));

    assertThat(
            Stream.generate(() -> Peer.json(replies.next()))
                .dropWhile(
                    reply ->
                        reply.get("status_code").asInt() == 206
                            && !reply.at("/data/end").asBoolean())
                .findFirst())
        .get()
        .asString()
        .contains("REQUEST_EXPIRED");
  }

  @Test
  void anIdempotentStreamThatIsDeliveredAgainBeforeItBeginsIsReadFromOneRun() {
    BrokerLink link = rig.link();
    serve(
        name -> {
          String run = String.valueOf(produced.incrementAndGet());
          return many(1000, i -> gate.holdSome(i == 0 ? "hold" : "") + run).stream();
        },
        options -> options.uri(link.uri()));
    CompletableFuture<List<String>> items = inBackground(() -> feed().lines("x").toList());
    gate.awaitArrivals(1);

    link.cut();
    link.restore();
    gate.awaitArrivals(2);
    gate.close();

    assertThat(items.join()).hasSize(1000).allMatch(item -> item.endsWith("2"));
  }

  @Test
  void aStreamIsClosedIfAnInterceptorFailsAfterOpeningIt() {
    RpcInterceptor broken =
        call ->
            call.proceed()
                .thenApply(
                    opened -> {
                      if (call.arguments()
                          .contains(call.context().caller().isEmpty() ? "caller" : "pod")) {
                        eventually()
                            .until(() -> call.arguments().contains("pod") || produced.get() > 0);
                        throw new ArithmeticException();
                      }
                      return opened;
                    });
    serve(this::endless, options -> options.serverInterceptor(broken));
    Feed feed = new FeedClient(caller(options -> options.clientInterceptor(broken)));

    fails(1, ArithmeticException.class, () -> feed.lines("caller"));
    fails(1, RpcStatusException.class, () -> feed.lines("pod").forEach(line -> {}));

    eventually().until(() -> closed.get() == 2);
  }

  @Test
  void drainingLetsAStreamGoOnAndClosingEndsIt() {
    RpcServer server = serve(this::endless);
    Iterator<String> lines = feed().lines("x").iterator();
    lines.next();

    server.drain();
    assertThat(many(1000, i -> lines.next())).last().isEqualTo("x1001");
    server.close();

    assertThatThrownBy(() -> lines.forEachRemaining(line -> {}))
        .hasMessageContaining("503 POD_CLOSED");
  }

  @Test
  void sidesThatDisagreeAboutStreamingGetAClearError() {
    serve(this::endless);

    assertThat(rig.peer().call(Feed.QUEUE, "{\"uri\":\"/v1/lines\",\"method\":\"GET\"}").toString())
        .contains("STREAM_NOT_ACCEPTED", "returns a stream");
    assertThatThrownBy(() -> new Feed_SwappedClient(caller()).echo("x").toList())
        .isInstanceOf(RpcProtocolException.class)
        .hasMessageContaining("a stream was due");
    assertThat(produced).hasValue(0);
  }

  @Test
  void aMissingMessageIsAnError() {
    Peer peer = rig.peer();
    Peer.Requests requests = peer.listen(Feed.QUEUE);
    Iterator<String> lines = feed().lines("x").iterator();
    Delivery request = requests.next();

    peer.reply(request, part(0, false, " \"a\" "));
    peer.reply(request, part(2, true, " \"a\" "));

    assertThat(lines.next()).isEqualTo("a");
    assertThatThrownBy(lines::hasNext)
        .isInstanceOf(RpcProtocolException.class)
        .hasMessageContaining("went missing");
  }

  @Test
  void aKeepAliveWakesASubscriberOnlyIfItShowsAGap() {
    Peer peer = rig.peer();
    Peer.Requests requests = peer.listen(Feed.QUEUE);
    AtomicInteger tasks = new AtomicInteger();
    Executor counted =
        task -> {
          tasks.incrementAndGet();
          task.run();
        };
    Feed feed = new FeedClient(caller(options -> options.callbackExecutor(counted)));
    List<Long> numbers = new ArrayList<>();
    CompletableFuture<List<Long>> reading = collect(feed.numbers(2), numbers);
    Delivery request = requests.next();

    peer.reply(request, part(0, false, "7"));
    for (int i = 0; i < 100; i++) {
      peer.reply(request, part(1, false, ""));
    }
    peer.reply(request, part(2, false, ""));

    assertThat(failureOf(reading)).hasMessageContaining("went missing");
    assertThat(numbers).containsExactly(7L);
    assertThat(tasks).hasValueLessThan(10);
  }

  private static String part(int first, boolean end, String items) {
    return "{\"status_code\":206,\"data_type\":\"podrpc_stream\",\"data\":{\"control\":\"c\",\"first\":%d,\"end\":%b,\"items\":[%s]}}"
        .formatted(first, end, items);
  }

  @Test
  void theBreakerJudgesAStreamByItsStartAndAFallbackCanAnswer() {
    FeedClient feed = feed();
    FeedClient withFallback =
        feed.withFallback(
            new FeedClient.Fallback() {
              @Override
              public Stream<String> lines(RpcException failure, String name) {
                return Stream.of("instead");
              }

              @Override
              public Flow.Publisher<Long> numbers(RpcException failure, long count) {
                return new FeedService(null).numbers(count);
              }
            });

    fails(5, TargetUnavailableException.class, () -> feed.lines("x").forEach(line -> {}));

    fails(1, CircuitOpenException.class, () -> feed.lines("x"));
    assertThat(withFallback.lines("x")).containsExactly("instead");
    assertThat(collect(withFallback.numbers(2), new ArrayList<>()).join()).containsExactly(0L, 1L);
  }

  @Test
  void theContextAndInterceptorsReachTheProducer() {
    serve(
        name ->
            Stream.of("tenant", "user")
                .map(header -> RpcContext.current().header(header).orElse("-")),
        options ->
            options.serverInterceptor(
                call -> call.proceed(call.context().withHeader("user", "ada"))));
    RpcRuntime caller =
        caller(
            options ->
                options.clientInterceptor(
                    call -> call.proceed(call.context().withHeader("tenant", "acme"))));

    assertThat(new FeedClient(caller).lines("x")).containsExactly("acme", "ada");
    assertThat(collect(new Feed_SwappedClient(caller).lines("x"), new ArrayList<>()).join())
        .containsExactly("acme", "ada");
    eventually()
        .until(
            () -> meters.get("podrpc.server.calls").tag("outcome", "success").timer().count() == 2);
  }

  @Test
  void openStreamsHaveALimitOnEachSide() {
    serve(this::endless, options -> options.maxStreams(1));
    Feed limited = new FeedClient(caller(options -> options.maxStreams(1)));

    try (Stream<String> open = limited.lines("x")) {
      open.iterator().next();
      fails(1, TooManyCallsException.class, () -> limited.lines("x"));
      assertThat(refusalOf(() -> feed().withTimeout(Duration.ofSeconds(1)).lines("x").toList()))
          .hasMessageContainingAll("OVERLOADED", "maxStreams");
    }

    eventually()
        .ignoreException(RpcStatusException.class)
        .until(() -> limited.lines("x").findFirst().isPresent());
  }

  /** The three cases share one wait. Each side must notice by the silence alone. */
  @Test
  @Tag("slow")
  void theDeathOfEitherSideIsNoticedAndSilenceIsNot() {
    BrokerLink podLink = rig.link();
    BrokerLink callerLink = rig.link();
    serve(this::paused);
    rig.serve(
        rig.runtime("feed", options -> options.hostId("dying").uri(podLink.uri())),
        FeedServer.bind(new FeedService(this::paused)));
    List<String> seen = new CopyOnWriteArrayList<>();
    CompletableFuture<?> quiet = collect(feed().own("a"), seen);
    CompletableFuture<?> ofDeadPod = collect(feed().own("dying"), seen);
    CompletableFuture<?> ofDeadCaller =
        collect(new FeedClient(caller(options -> options.uri(callerLink.uri()))).own("a"), seen);
    eventually().until(() -> seen.size() == 3);

    podLink.stall();
    callerLink.cut();

    assertThat(failureOf(ofDeadCaller)).isInstanceOf(BrokerUnavailableException.class);
    assertThat(failureOf(ofDeadPod)).isInstanceOf(RpcTimeoutException.class);
    eventually()
        .until(
            () ->
                meters.find("podrpc.server.calls").tag("method", "own").timers().stream()
                        .mapToLong(each -> each.count())
                        .sum()
                    == 1);
    assertThat(quiet).isNotDone();
  }
}
