package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.rabbitmq.client.impl.ValueReader;
import com.rabbitmq.client.impl.ValueWriter;
import dev.podrpc.RpcException;
import dev.podrpc.rig.Child;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.BrokerLink;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Requests that would take a pod down, or all of them. */
class HarmfulRequestTest extends LabTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRequestThatKillsEveryPodThatRunsItIsGivenUpAndItsNeighboursAreNot(boolean quorum) {
    assumeTrue(!quorum || Rig.isRabbitMq(), "the embedded broker has no quorum queues");
    Logs logs = rig.own(new Logs());
    Peer go = rig.peer();
    go.declare(Lab.QUEUE, quorum ? Map.of("x-queue-type", "quorum") : Map.of());
    Peer.Requests poison = go.send(Lab.QUEUE, echo("poison"), Map.of());
    List<Peer.Requests> neighbours = many(10, i -> go.send(Lab.QUEUE, echo("neighbour"), Map.of()));
    AtomicInteger kills = new AtomicInteger();

    for (int i = 0; i < 4; i++) {
      BrokerLink link = rig.link();
      AtomicBoolean serving = new AtomicBoolean();
      UnaryOperator<String> behaviour =
          text -> {
            eventually().untilTrue(serving);
            if (text.equals("poison")) {
              link.cut();
              kills.incrementAndGet();
            }
            // The neighbours are still running when the first two pods die.
            return kills.get() < 2 || text.equals("poison") ? gate.pass(text) : text;
          };
      pod("p" + i, behaviour, options -> options.uri(link.uri()).quorumQueues(quorum));
      serving.set(true);
      int expected = Math.min(3, i + 1);
      eventually().until(() -> kills.get() == expected);
    }

    assertThat(Peer.json(poison.next()).at("/data/reason").asString())
        .isEqualTo("TOO_MANY_DELIVERIES");
    assertThat(neighbours.stream().map(each -> Peer.json(each.next()).get("status_code").asInt()))
        .containsOnly(200);
    assertThat(kills).hasValue(3);
    assertThat(count("podrpc.server.refusals", "reason", "TOO_MANY_DELIVERIES")).isOne();
    assertThat(logs.lines())
        .anyMatch(line -> line.contains("Lab.echo") && line.contains("maxDeliveries"));
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void aHeaderThatTheAmqpClientCannotReadFailsThatRequestAloneAndHealthNamesIt()
      throws IOException {
    Map<String, Object> nested = Map.of("leaf", 1);
    for (int depth = 0; depth < 40; depth++) {
      nested = Map.of("inner", nested);
    }
    assumeFalse(amqpClientReads(nested), "older AMQP clients have no limit on nesting");
    Logs logs = rig.own(new Logs());
    Pod pod = pod("a");
    LabClient lab = client().withTimeout(LONG);
    CompletableFuture<String> inFlight = lab.sessionLater("a", "hold");
    gate.awaitArrivals(1);

    JsonNode reply = Peer.json(rig.peer().send(Lab.QUEUE, work("x"), nested).next());

    gate.close();
    assertThat(inFlight.join()).isEqualTo("a:hold");
    assertThat(lab.work("after")).isEqualTo("after");
    assertThat(logs.lines()).noneMatch(line -> line.contains("No connection"));
    assertThat(reply.get("status_code").asInt()).isEqualTo(400);
    assertThat(reply.at("/data/message").asString()).contains("AMQP headers cannot be read");
    assertThat(pod.runs()).containsExactly("hold", "after");
    assertThat(pod.runtime().health().warnings())
        .singleElement()
        .asString()
        .contains(Lab.QUEUE, "AMQP headers");
  }

  /** Asks the client itself, so that the answer does not depend on the code under test. */
  private static boolean amqpClientReads(Map<String, Object> headers) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new ValueWriter(new DataOutputStream(bytes)).writeTable(headers);
    try {
      new ValueReader(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())))
          .readTable();
      return true;
    } catch (IOException refused) {
      return false;
    }
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void aPodWhoseHeapWasExhaustedServesAgain(@TempDir Path directory) {
    rig.peer().declare(Lab.QUEUE);
    Child pod =
        rig.own(
                Child.java(
                    LabPod.class,
                    "96m",
                    Map.of("AMQP_URI", rig.uri()),
                    directory.resolve("log"),
                    "a"))
            .awaitOutput("Serving");
    LabClient lab = client();
    String large = "x".repeat(15_000_000);

    many(
            20,
            i ->
                lab.withTimeout(Duration.ofSeconds(10))
                    .workLater(large)
                    .exceptionally(failure -> ""))
        .forEach(CompletableFuture::join);

    assertThat(pod.output()).contains("OutOfMemoryError");
    eventually()
        .ignoreExceptionsInstanceOf(RpcException.class)
        .until(
            () -> {
              clock.advance(COOLDOWN);
              return lab.work("after").equals("after") && lab.session("a", "own").equals("a:own");
            });
  }
}
