package dev.podrpc.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcRequest;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.rig.Child;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.BrokerLink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Holds the example pod in Python to the duties of a server. */
@EnabledIf("dev.podrpc.conformance.PythonPeerTest#canRun")
class PythonPodTest {
  private static final String QUEUE = "payments.request";

  @RpcService(queue = QUEUE)
  interface Payments {
    record Receipt(String hostId) {}

    @Rpc(value = "POST /v1/payments", timeoutMillis = 60_000)
    CompletableFuture<Receipt> pay(int cents, int delayMillis);

    @PerPod
    @Rpc("GET /v1/total")
    int total(@HostId String hostId);
  }

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;
  private RpcRuntime runtime;
  private PythonPodTest_PaymentsClient payments;

  @BeforeEach
  void connect() {
    rig.deleteLater(List.of(QUEUE));
    runtime = rig.runtime("shop");
    payments = new PythonPodTest_PaymentsClient(runtime);
  }

  @Test
  void itServesBothQueuesAndCanBeFound() {
    start("a", rig.uri());

    assertThat(payments.pay(5, 0).join().hostId()).isEqualTo("a");
    payments.after(Duration.ZERO).pay(7, 0);

    Awaitility.await().until(() -> payments.total("a") == 12);
    payments.withTimeout(Duration.ofSeconds(10)).ping("a");
    assertThat(runtime.pods(Payments.class)).containsExactly("a");
  }

  @Test
  void itAnswersWhatItCannotServe() {
    start("a", rig.uri());
    Peer peer = rig.peer();

    assertThat(
            Peer.json(peer.send(QUEUE, "[1".getBytes(UTF_8), Map.of()).next())
                .get("status_code")
                .asInt())
        .isEqualTo(400);
    assertThat(runtime.sendRequest(RpcRequest.of(QUEUE, "GET", "/nowhere")).statusCode())
        .isEqualTo(404);
    assertThat(runtime.sendRequest(RpcRequest.of(QUEUE, "POST", "/v1/payments")).statusCode())
        .isEqualTo(500);
  }

  @Test
  void aPaymentDoesNotRunAgainAfterACrash() {
    Child first = start("a", rig.uri());
    CompletableFuture<Payments.Receipt> payment = payments.pay(5, 60_000);
    first.awaitOutput("paying 5");
    Child second = start("b", rig.uri());

    first.signal("KILL");

    assertThatThrownBy(payment::join)
        .cause()
        .isInstanceOfSatisfying(
            RpcStatusException.class,
            error -> {
              assertThat(error.reason()).isEqualTo("OUTCOME_UNKNOWN");
              assertThat(error.pod()).contains("b");
            });
    assertThat(second.output()).doesNotContain("paying");
  }

  @Test
  void itComesBackWithItsConnectionAndFinishesItsWorkBeforeItStops() {
    BrokerLink link = rig.link();
    Child pod = start("a", link.uri());
    link.cut();
    pod.awaitOutput("reconnecting");
    link.restore();

    CompletableFuture<Payments.Receipt> payment = payments.pay(5, 500);
    pod.awaitOutput("paying 5").signal("TERM");

    assertThat(payment.join().hostId()).isEqualTo("a");
    pod.awaitSuccess();
  }

  private Child start(String hostId, String uri) {
    String script = Rig.root().resolve("examples/python/pod.py").toString();
    return rig.own(
            new Child(
                List.of(PythonPeerTest.PYTHON, script, uri, hostId),
                Map.of(),
                folder.resolve(hostId)))
        .awaitOutput("ready");
  }
}
