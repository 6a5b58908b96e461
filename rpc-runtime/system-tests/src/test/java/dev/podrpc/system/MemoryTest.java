package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.Child;
import dev.podrpc.rig.Peer;
import dev.podrpc.testing.BrokerLink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small heaps and slow links. The property {@code podrpc.load} multiplies the load. */
class MemoryTest extends StreamFixture {
  private static final int LOAD = Integer.getInteger("podrpc.load", 1);

  @Test
  @EnabledIf(ON_RABBITMQ)
  void largeRepliesOverASlowLinkDoNotFillThePodsHeap(@TempDir Path directory) {
    rig.peer().declare(Lab.QUEUE);
    BrokerLink link = rig.link();
    Child pod = start(CachingPod.class, link.uri(), directory).awaitOutput("Serving");
    List<LabClient> callers = many(20, i -> client().withTimeout(Duration.ofMinutes(2)));
    callers.forEach(lab -> many(100, i -> lab.echoLater("small")).forEach(CompletableFuture::join));
    link.throttle(250_000_000 / 8);

    List<CompletableFuture<Integer>> calls =
        callers.stream()
            .flatMap(
                lab ->
                    many(128 * LOAD, i -> lab.echoLater("large").thenApply(String::length))
                        .stream())
            .toList();

    assertThat(calls).map(CompletableFuture::join).containsOnly(100_000);
    assertThat(pod.output()).doesNotContain("OutOfMemoryError");
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 100_000})
  @EnabledIf(ON_RABBITMQ)
  void slowReadersShrinkTheirWindows(int itemSize, @TempDir Path directory) {
    rig.peer().declare(Feed.QUEUE);
    Child pod = start(CachingPod.class, rig.uri(), directory).awaitOutput("Serving");

    String output =
        start(SlowReaders.class, rig.uri(), directory, "" + 1000 * LOAD, "" + itemSize)
            .awaitSuccess();

    assertThat(output + pod.output())
        .doesNotContain("OutOfMemoryError")
        .contains(LOAD == 1 ? "1000 open, 0 refused" : " open, ");
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void smallCallsPassFastStreamsOnASlowLink() {
    serve(name -> endless("x".repeat(2000)));
    pod("b");
    BrokerLink link = rig.link();
    RpcRuntime caller = caller(options -> options.uri(link.uri()));
    link.throttle(100_000_000 / 8);
    AtomicInteger read = new AtomicInteger();
    List<Stream<String>> streams = many(300, i -> new FeedClient(caller).lines("x"));
    List<CompletableFuture<Throwable>> reading =
        streams.stream()
            .map(
                lines ->
                    inBackground(
                        () -> catchThrowable(() -> lines.forEach(line -> read.incrementAndGet()))))
            .toList();
    eventually().until(() -> read.get() > 15_000);

    assertThat(many(200, i -> new LabClient(caller).workLater("small")))
        .map(CompletableFuture::join)
        .containsOnly("small");
    assertThat(reading).noneMatch(Future::isDone);
    streams.forEach(Stream::close);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pingsCreditAndCancellationsPassRequestsThatWaitForMemory(boolean perPod) {
    RpcRuntime runtime =
        rig.runtime(
            "lab", options -> options.hostId("a").maxBufferedBytes(250_000).meterRegistry(meters));
    LabService service = new LabService(text -> gate.holdSome(text).strip());
    rig.serve(runtime, LabServer.bind(service), FeedServer.bind(new FeedService(this::endless)));
    LabClient lab = client().withTimeout(LONG);
    CompletableFuture<String> cancelled = lab.workLater("hold small");
    gate.awaitArrivals(1);
    String large = "hold" + " ".repeat(100_000);
    List<CompletableFuture<String>> calls =
        many(70, i -> perPod ? lab.sessionLater("a", large) : lab.workLater(large));
    gate.awaitArrivals(3);

    cancelled.cancel(false);
    try (Stream<String> lines = feed().lines("x")) {
      assertThat(lines.limit(2000)).hasSize(2000);
    }
    IntStream.range(0, 10).forEach(i -> client().ping("a"));

    eventually().until(() -> count("podrpc.server.cancellations", "method", "workLater") == 1);
    assertThat(gate.arrived()).isEqualTo(3);
    gate.close();
    assertThat(calls).map(CompletableFuture::join).containsOnly(perPod ? "a:hold" : "hold");
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void aCallDoesNotWaitBehindThousandsOfCancellationsToManyPods() {
    Peer peer = rig.peer();
    pod("a");
    List<Peer.Requests> pods = many(50, i -> peer.listenToPods("never.request"));
    Peer.Requests requests = peer.listen("never.request");
    RpcRuntime caller = caller();
    List<CompletableFuture<String>> calls =
        many(3000, i -> new CancellationTest_NeverClient(caller).call());
    eventually().until(() -> requests.waiting() == 3000);

    calls.forEach(call -> call.cancel(false));

    assertThat(new LabClient(caller).work("other")).isEqualTo("other");
    assertThat(pods.get(0).waiting()).as("cancellations that went before it").isLessThan(1500);
    eventually().until(() -> pods.get(0).waiting() == 3000);
  }

  @Test
  void aStreamThatNobodyCanReadIsCancelledAndLogged() {
    Logs logs = rig.own(new Logs());
    serve(this::endless);
    Feed feed = feed();

    IntStream.range(0, 20).forEach(i -> feed.lines("x").iterator().next());

    eventually()
        .pollInterval(Duration.ofMillis(200))
        .until(
            () -> {
              System.gc();
              return closed.get() == 20;
            });
    assertThat(logs.lines().toString()).contains("Feed.lines was dropped without being closed");
  }

  private Child start(Class<?> main, String uri, Path directory, String... arguments) {
    return rig.own(
        Child.java(
            main,
            "128m",
            Map.of("AMQP_URI", uri),
            directory.resolve(main.getSimpleName()),
            arguments));
  }

  /** Answers at once, with a large text or with endless items of the size that their name gives. */
  static final class CachingPod {
    private CachingPod() {}

    public static void main(String[] arguments) {
      String large = "x".repeat(100_000);
      String small = "x".repeat(1000);
      RpcRuntime.builder("caching")
          .uri(System.getenv("AMQP_URI"))
          .hostId("a")
          .build()
          .serve(
              LabServer.bind(new LabService(text -> text.equals("large") ? large : text)),
              FeedServer.bind(
                  new FeedService(
                      size -> Stream.generate(() -> size.equals("1000") ? small : large))));
      System.out.println("Serving");
    }
  }

  /** Opens many streams, reads an item from each, and keeps them open. */
  static final class SlowReaders {
    private SlowReaders() {}

    public static void main(String[] arguments) {
      Feed feed = new FeedClient(RpcRuntime.builder("slow").uri(System.getenv("AMQP_URI")).build());
      List<Iterator<String>> open = new ArrayList<>();
      int count = Integer.parseInt(arguments[0]);
      for (int i = 0; i < count; i++) {
        try {
          Iterator<String> lines = feed.lines(arguments[1]).iterator();
          lines.next();
          open.add(lines);
        } catch (RpcException refused) {
          System.out.println(refused);
        }
      }
      System.out.println(open.size() + " open, " + (count - open.size()) + " refused");
    }
  }
}
