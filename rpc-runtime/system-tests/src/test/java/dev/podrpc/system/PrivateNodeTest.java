package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.Internals;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.Certificate;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.RabbitCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What only a RabbitMQ that the test may restart, alarm and inspect can show. */
@EnabledIfSystemProperty(named = RabbitCluster.SBIN, matches = ".+")
class PrivateNodeTest extends PrivateNodeFixture {
  private static Certificate certificate;
  private static int tlsPort;

  @BeforeAll
  static void start(@TempDir Path directory) throws Exception {
    certificate = Certificate.make(directory, "localhost");
    tlsPort = RabbitCluster.freePort();
    startNode(
        directory,
        "max_message_size = 134217728",
        "listeners.ssl.default = 127.0.0.1:" + tlsPort,
        "ssl_options.certfile = " + certificate.chain(),
        "ssl_options.keyfile = " + certificate.key(),
        "ssl_options.verify = verify_none");
  }

  @Test
  void aBrokerRestartFailsCallsInFlightAndKeepsDelayedRequests() {
    Pod pod = pod("a");
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller).withTimeout(Duration.ofHours(1));
    CompletableFuture<String> inFlight = lab.workLater("hold");
    gate.awaitArrivals(1);
    try (RpcRuntime leaving = rig.runtime("leaving")) {
      // Long enough to fall due only after the restart.
      new LabClient(leaving).withTimeout(LONG).after(Duration.ofSeconds(15)).work("delayed");
    }

    node.ctl("stop_app");
    assertThat(failureOf(inFlight)).isInstanceOf(BrokerUnavailableException.class);
    assertThat(pod.runtime().health().ready()).isFalse();
    assertThat(pod.runs()).containsExactly("hold");
    node.ctl("start_app");
    eventually().until(() -> caller.health().ready() && pod.runtime().health().ready());

    assertThat(lab.work("shared")).isEqualTo("shared");
    assertThat(lab.session("a", "own")).isEqualTo("a:own");
    eventually()
        .untilAsserted(
            () ->
                assertThat(pod.runs())
                    .containsExactlyInAnyOrder("hold", "shared", "own", "delayed"));
  }

  @Test
  void sessionKeysOutliveARestartOfTheBrokerThatIsLongerThanTheirLease() {
    RoomService owner =
        new RoomService(rig.runtime("rooms", options -> options.hostId("a")), text -> text);
    rig.serve(owner.runtime, RoomsServer.bind(owner));
    owner.keys.claim("lobby");

    node.ctl("stop_app");
    eventually().until(() -> !owner.keys.owns("lobby"));
    node.ctl("start_app");

    assertThat(new RoomsClient(caller()).withTimeout(LONG).say("lobby", "x")).isEqualTo("a");
    assertThat(owner.lost).isEmpty();
  }

  @Test
  void underAMemoryAlarmCallsEndClosingReturnsAndHealthSaysWhy() {
    pod("a");
    RpcRuntime caller = caller();
    RpcRuntime closing = caller();
    LabClient lab = new LabClient(caller);
    String megabyte = "x".repeat(1 << 20);

    node.raiseMemoryAlarm();
    try {
      List<CompletableFuture<String>> calls =
          many(40, i -> (i % 2 == 0 ? lab : new LabClient(closing)).workLater(megabyte));
      calls.forEach(
          call -> assertThat(failureOf(call)).isInstanceOf(BrokerUnavailableException.class));
      fails(1, BrokerUnavailableException.class, () -> lab.work("x"));
      assertThat(caller.health().toString()).contains("blocking", "memory");
      closing.close();
    } finally {
      node.clearMemoryAlarm();
    }

    eventually().until(() -> caller.health().ready());
    assertThat(lab.withTimeout(LONG).work("after")).isEqualTo("after");
    assertThat(count("lab_caller.circuitbreaker.state.transitions")).isZero();
  }

  @Test
  void fiveHundredCallsAtOnceOpenNoChannelOfTheirOwnAndConnectionsAreNamed() {
    Pod pod = pod("a", gate::pass);
    LabClient lab = client().withTimeout(LONG);

    List<CompletableFuture<String>> calls = many(500, i -> lab.workLater("x"));
    gate.awaitArrivals(64);
    eventually().until(() -> Internals.queuesInUse(pod.runtime()).size() == 4);
    List<String> connections =
        node.ctl("list_connections", "--no-table-headers", "channels", "client_properties")
            .lines()
            .toList();
    gate.close();

    assertThat(connections)
        .map(line -> line.replaceAll("\t.*\"connection_name\",\"([^\"]*)\".*", " $1"))
        .containsExactlyInAnyOrder(
            "1 lab-caller calls",
            "1 lab@a calls", // Control, copies, two served queues, two side queues, and
            // announcements of those.
            "7 lab@a serves lab.request");
    assertThat(calls.stream().map(CompletableFuture::join)).containsOnly("x");
  }

  @Test
  void aMessageFarOverTheLimitIsRefusedWithoutBeingReadAndTheConnectionStays() {
    Logs logs = rig.own(new Logs());
    Pod pod = pod("a");

    JsonNode reply = Peer.json(rig.peer().send(Lab.QUEUE, new byte[65 << 20], Map.of()).next());

    assertThat(reply.at("/data/message").asString())
        .contains("maxMessageBytes", "max_message_size");
    assertThat(client().work("after")).isEqualTo("after");
    assertThat(pod.runtime().health().warnings())
        .singleElement()
        .asString()
        .contains("over the limit");
    assertThat(logs.lines()).noneMatch(line -> line.contains("No connection"));
  }

  @Test
  void tlsTakesTheRightCertificateAndRefusesAWrongHostNameOrAStranger() throws Exception {
    pod("a");
    SSLContext trusting = certificate.trustingContext(null);
    String rightName = "amqps://guest:guest@localhost:" + tlsPort;
    String wrongName = "amqps://guest:guest@127.0.0.1:" + tlsPort;

    assertThat(
            overTls(options -> options.uri(rightName).sslContext(trusting))
                .work("x".repeat(100_000)))
        .hasSize(100_000);
    assertThatThrownBy(
            () -> overTls(options -> options.uri(wrongName).sslContext(trusting)).work("x"))
        .isInstanceOf(BrokerUnavailableException.class)
        .hasMessageContainingAll(
            "certificate was refused", "No subject alternative names matching");
    assertThatThrownBy(() -> overTls(options -> options.uri(rightName)).work("x"))
        .hasMessageContainingAll("certificate was refused", "certification path");
  }

  private LabClient overTls(UnaryOperator<RpcRuntime.Builder> options) {
    return new LabClient(rig.runtime("secure", options)).withTimeout(LONG);
  }
}
