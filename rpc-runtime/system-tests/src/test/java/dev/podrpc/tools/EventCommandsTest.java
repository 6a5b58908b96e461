package dev.podrpc.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.podrpc.RpcContext;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.BrokerLink;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class EventCommandsTest {
  private static final String EXCHANGE = "cli.orders.event";

  @RpcEvents(exchange = EXCHANGE)
  interface Orders {
    void placed(String id);
  }

  @RegisterExtension final Rig rig = new Rig();

  private final String queue = "cli." + UUID.randomUUID();
  private final String failed = queue + ".failed";
  private final List<String> tries = new CopyOnWriteArrayList<>();
  private volatile boolean broken;
  private Channel channel;

  @BeforeEach
  void connect() throws Exception {
    rig.deleteLater(List.of(queue, failed));
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(rig.uri());
    Connection connection = rig.own(factory.newConnection());
    channel = connection.createChannel();
  }

  private Cli run(String... arguments) {
    return Cli.run(
        Stream.concat(Stream.of(arguments), Stream.of("--uri", rig.uri())).toArray(String[]::new));
  }

  private void subscribe() {
    rig.runtime("shop", options -> options.eventRetryDelays(Duration.ofMillis(1)))
        .subscribe(
            queue,
            EventCommandsTest_OrdersSubscriber.bind(
                id -> {
                  tries.add(id + " " + RpcContext.current().header("tenant").orElse("-"));
                  if (broken) {
                    throw new IllegalStateException("no stock\nat all");
                  }
                }));
  }

  private void awaitLength(String name, long length) {
    await()
        .pollInterval(Duration.ofMillis(20))
        .untilAsserted(() -> assertThat(channel.messageCount(name)).isEqualTo(length));
  }

  private void fillFailed(Map<String, Object> arguments, List<String> bodies) throws IOException {
    channel.queueDeclare(failed, true, false, false, arguments);
    for (String body : bodies) {
      channel.basicPublish("", failed, null, body.getBytes(UTF_8));
    }
    awaitLength(failed, bodies.size());
  }

  private List<String> listed(String name) {
    Cli result = run("failed", name);
    assertThat(result.err()).isEmpty();
    return result
        .out()
        .lines()
        .map(l -> JsonMapper.shared().readTree(l).get("event").toString())
        .toList();
  }

  private static CompletableFuture<Cli> watch(String uri, String count) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] arguments = {"watch", EXCHANGE, "--count", count, "--uri", uri};
    CompletableFuture<Cli> result =
        CompletableFuture.supplyAsync(
            () -> {
              int status =
                  Main.run(new PrintWriter(out, true), new PrintWriter(err, true), arguments);
              return new Cli(status, out.toString(), err.toString());
            },
            task -> new Thread(task).start());
    await().untilAsserted(() -> assertThat(err.toString()).contains("watching"));
    return result;
  }

  @Test
  void aPublishedEventReachesASubscriberAndAWatch() throws Exception {
    subscribe();
    CompletableFuture<Cli> watch = watch(rig.uri(), "2");

    assertThat(
            run(
                "publish",
                EXCHANGE,
                "placed",
                "{\"id\": \"é\"}",
                "-H",
                "tenant=acme",
                "--publisher",
                "web"))
        .isEqualTo(new Cli(0, "", ""));
    channel.basicPublish(EXCHANGE, "", null, "not\njson".getBytes(UTF_8));

    Cli watched = watch.get(10, SECONDS);
    assertThat(watched.status()).isZero();
    assertThat(watched.out().lines())
        .containsExactly(
            "{\"type\":\"placed\",\"publisher\":\"web\",\"data_type\":\"application/json\",\"data\":{\"id\":\"é\"}}",
            "\"not\\njson\"");
    await().untilAsserted(() -> assertThat(tries).containsExactly("é acme"));
  }

  @Test
  void aWatchThatLosesTheBrokerFails() throws Exception {
    channel.exchangeDeclare(EXCHANGE, "fanout", true);
    BrokerLink link = rig.link();
    CompletableFuture<Cli> watch = watch(link.uri(), "1");

    link.cut();

    Cli result = watch.get(10, SECONDS);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).hasLineCount(2);
  }

  @Test
  void aFailedEventIsListedWithItsReasonAndAReplayGivesItAllItsTriesAgain() {
    broken = true;
    subscribe();
    run("publish", EXCHANGE, "placed", "{\"id\":\"a\"}", "-H", "tenant=secret");
    awaitLength(failed, 1);

    String listing = run("failed", queue).out();
    assertThat(listing).hasLineCount(1).doesNotContain("secret");
    JsonNode line = JsonMapper.shared().readTree(listing);
    assertThat(line.get("reason").asString()).contains("no stock");
    assertThat(line.get("retries").asInt()).isEqualTo(1);
    assertThat(line.get("exchange").asString()).isEqualTo(EXCHANGE);
    assertThat(line.get("request_id").stringValue()).isNotBlank();
    assertThat(Instant.parse(line.get("failed_at").asString())).isBeforeOrEqualTo(Instant.now());
    assertThat(line.at("/event/data/id").asString()).isEqualTo("a");
    assertThat(run("failed", queue).out()).isEqualTo(listing);

    assertThat(run("replay", queue)).isEqualTo(new Cli(0, "1\n", ""));
    awaitLength(failed, 1);
    assertThat(tries).hasSize(4);

    broken = false;
    assertThat(run("replay", queue).out()).isEqualTo("1\n");
    await().untilAsserted(() -> assertThat(tries).hasSize(5).containsOnly("a secret"));
    assertThat(run("failed", queue)).isEqualTo(new Cli(0, "", ""));
  }

  @Test
  void aReplayOfOneTypeLeavesTheOthersInTheirOrder() throws IOException {
    List<String> events =
        IntStream.range(0, 120)
            .mapToObj(n -> "{\"type\":\"t%d\",\"data\":%d}".formatted(n % 2, n))
            .toList();
    fillFailed(Map.of(), events);
    channel.queueDeclare(queue, true, false, false, Map.of());

    assertThat(run("failed", queue, "--type", "t1").out()).hasLineCount(60).doesNotContain("t0");
    assertThat(run("replay", queue, "--type", "t1").out()).isEqualTo("60\n");

    awaitLength(queue, 60);
    assertThat(listed(queue)).isEqualTo(events.stream().filter(e -> e.contains("t0")).toList());
  }

  @Test
  void aReplayToAMissingQueueLosesNothing() throws IOException {
    fillFailed(Map.of(), List.of("{", ""));

    Cli result = run("replay", queue);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains(queue + "\" does not exist");
    assertThat(listed(queue)).containsExactly("\"{\"", "\"\"");
  }

  @Test
  void aReplayToAFullQueueLosesNothing() throws IOException {
    assumeTrue(Rig.isRabbitMq());
    fillFailed(Map.of(), List.of("1", "2"));
    // A quorum queue takes a few messages beyond its limit.
    channel.queueDeclare(
        queue,
        true,
        false,
        false,
        Map.of("x-queue-type", "classic", "x-max-length", 1, "x-overflow", "reject-publish"));

    Cli result = run("replay", queue);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("refused");
    awaitLength(failed, 2);
  }

  @Test
  void listingDoesNotCountTowardsAQuorumQueuesDeliveryLimit() throws IOException {
    assumeTrue(Rig.isRabbitMq());
    fillFailed(Map.of("x-queue-type", "quorum", "x-delivery-limit", 1), List.of("1", "2"));

    for (int i = 0; i < 4; i++) {
      assertThat(listed(queue)).containsExactly("1", "2");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "publish cli.none placed {, 2, not valid JSON",
    "watch cli.none, 1, does not exist",
    "watch cli.none --count 0, 2, --count",
    "failed cli.none, 1, cli.none.failed\" does not exist",
    "replay, 2, QUEUE"
  })
  void aMistakeGetsOneLine(String arguments, int status, String cause) {
    Cli result = run(arguments.split(" "));

    assertThat(result.status()).isEqualTo(status);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).hasLineCount(1).contains(cause);
  }
}
