package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import dev.podrpc.BreakerPolicy;
import dev.podrpc.Packing;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import dev.podrpc.rig.Peer;
import dev.podrpc.testing.BrokerLink;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PackingTest extends LabTest {
  private final List<Delivery> seen = new CopyOnWriteArrayList<>();
  private volatile boolean isSilent;

  /** A pod that calls every method quick and echoes, but answers a pack with a 404. */
  private void podThatRefusesPacks() throws IOException {
    Peer peer = rig.peer();
    peer.declare(Lab.QUEUE);
    peer.channel()
        .basicConsume(
            Lab.QUEUE,
            true,
            (tag, request) -> {
              seen.add(request);
              if (isSilent) {
                return;
              }
              AMQP.BasicProperties asked = request.getProperties();
              String reply = isPack(request) ? "{\"status_code\":404}" : OK;
              peer.publish(
                  asked.getReplyTo(),
                  new AMQP.BasicProperties.Builder()
                      .correlationId(asked.getCorrelationId())
                      .type(Pack.QUICK)
                      .build(),
                  reply.getBytes(UTF_8));
            },
            tag -> {});
  }

  private static boolean isPack(Delivery message) {
    return Pack.TYPE.equals(message.getProperties().getType());
  }

  private static List<String> burst(Function<String, CompletableFuture<String>> method) {
    return many(100, i -> method.apply("" + i)).stream().map(CompletableFuture::join).toList();
  }

  @Test
  void aRefusedPackIsSentSinglyAndPackingPauses() throws IOException {
    podThatRefusesPacks();
    LabClient lab = client().withTimeout(LONG);
    eventually()
        .until(
            () ->
                burst(lab::echoLater).size() == 100 && seen.stream().anyMatch(PackingTest::isPack));
    seen.clear();

    many(10, i -> burst(lab::echoLater));

    assertThat(seen).hasSize(1000).noneMatch(PackingTest::isPack);
    assertThat(count("podrpc.client.stray.replies")).isZero();
  }

  @Test
  @Tag("slow")
  void theTimeoutsOfOnePackCountOnceAndLaterCallsGoSingly() throws IOException {
    podThatRefusesPacks();
    int threshold = 600;
    BreakerPolicy policy = BreakerPolicy.builder().consecutiveFailures(threshold).build();
    LabClient lab = new LabClient(caller(options -> options.breaker(policy)));
    lab.echoLater("learns that it is quick").join();
    isSilent = true;
    seen.clear();

    timeOut(500, lab);

    assertThat(seen).anyMatch(PackingTest::isPack);
    int messages = seen.size();
    seen.clear();

    // If each message counted once, these leave the breaker exactly one failure short.
    timeOut(threshold - messages - 1, lab);

    assertThat(seen).hasSize(threshold - messages - 1).noneMatch(PackingTest::isPack);
    assertThat(openings()).isZero();

    timeOut(1, lab);

    assertThat(openings()).isOne();
  }

  private static void timeOut(int calls, LabClient lab) {
    assertThat(many(calls, i -> lab.echoLater("x")))
        .map(LabTest::failureOf)
        .hasOnlyElementsOfType(RpcTimeoutException.class);
  }

  @Test
  void aMethodThatIsNotIdempotentIsPackedOnlyIfTheUserSaysSo() throws IOException {
    podThatRefusesPacks();
    LabClient safe = client().withTimeout(LONG);
    LabClient off =
        new LabClient(caller(options -> options.packing(Packing.OFF))).withTimeout(LONG);

    many(10, i -> burst(safe::workLater).size() + burst(off::echoLater).size());

    assertThat(seen)
        .hasSize(2000)
        .noneMatch(PackingTest::isPack)
        .filteredOn(each -> each.getProperties().getHeaders().containsKey("podrpc-pack-bytes"))
        .hasSize(1000);
    LabClient all =
        new LabClient(caller(options -> options.packing(Packing.ALL))).withTimeout(LONG);
    eventually()
        .until(
            () ->
                burst(all::workLater).size() == 100 && seen.stream().anyMatch(PackingTest::isPack));
  }

  @Test
  void eachMemberKeepsItsOwnDeadlineHeadersAndError() throws IOException {
    pod(
        "a",
        text ->
            gate.holdSome(text)
                + RpcContext.current().header("n").orElse("")
                + RpcContext.current().remaining().orElseThrow().toMinutes());
    Peer peer = rig.peer();
    Peer.Requests replies = peer.listen("pack.replies");
    byte[] pack =
        Pack.ofRequests(
            List.of(
                new Pack.Member("slow", Map.of(), echo("hold")),
                new Pack.Member(
                    "good", Map.of("podrpc-h-n", "é", "podrpc-timeout-ms", 150_000L), echo("x")),
                new Pack.Member("broken", Map.of(), "{".getBytes(UTF_8))));

    peer.publish(
        Lab.QUEUE,
        new AMQP.BasicProperties.Builder()
            .type(Pack.TYPE)
            .replyTo("pack.replies")
            .correlationId("p")
            .headers(Map.of("podrpc-timeout-ms", 200_000L))
            .build(),
        pack);

    assertThat(many(2, i -> describe(replies.next())))
        .containsExactlyInAnyOrder("good 200 xé2", "broken 400 ");
    gate.close();
    assertThat(describe(replies.next())).isEqualTo("slow 200 hold3");
  }

  private static String describe(Delivery reply) {
    return reply.getProperties().getCorrelationId()
        + " "
        + Peer.json(reply).get("status_code")
        + " "
        + Peer.json(reply).get("data").asString("");
  }

  @Test
  void repliesArePackedOnlyForACallerThatReadsPacks() {
    pod("a");
    Peer peer = rig.peer();
    Peer.Requests replies = peer.listen("pack.replies");
    byte[] pack =
        Pack.ofRequests(many(32, i -> new Pack.Member("" + i, Map.of(), "{}".getBytes(UTF_8))));
    AMQP.BasicProperties.Builder properties =
        new AMQP.BasicProperties.Builder().type(Pack.TYPE).replyTo("pack.replies");

    peer.publish(Lab.QUEUE, properties.build(), pack);

    assertThat(many(32, i -> replies.next())).noneMatch(PackingTest::isPack);
    eventually()
        .until(
            () -> {
              peer.publish(
                  Lab.QUEUE, properties.headers(Map.of("podrpc-pack-bytes", 2000)).build(), pack);
              Delivery reply = replies.next();
              assertThat(reply.getBody()).hasSizeLessThanOrEqualTo(2000);
              return isPack(reply);
            });
  }

  @Test
  void packedCallsSurviveTheDeathOfTheirPodWhichHoldsFewOfThem() {
    BrokerLink link = rig.link();
    Pod dying =
        pod(
            "dying",
            gate::holdSome,
            options -> options.uri(link.uri()).handlers(1000).prefetch(80));
    LabClient lab = client().withTimeout(LONG);
    many(20, i -> burst(lab::echoLater));
    pod("b", taking(Duration.ofMillis(3)));

    List<CompletableFuture<String>> calls = many(1000, i -> lab.echoLater("hold " + i));

    eventually()
        .until(() -> calls.stream().filter(CompletableFuture::isDone).count() >= 1000 - 80 - 128);
    assertThat(dying.runs()).anyMatch(text -> text.startsWith("hold"));
    link.cut();
    assertThat(calls).map(CompletableFuture::join).isEqualTo(many(1000, i -> "hold " + i));
  }

  @Test
  void aPackForAPodThatHasGoneFailsEachCallAtOnce() {
    Pod pod = pod("a");
    LabClient lab = new LabClient(pollingCaller()).withTimeout(LONG);
    many(20, i -> burst(text -> lab.sessionLater("a", text)));
    pod.server().close();

    assertThat(many(100, i -> lab.sessionLater("a", "x")))
        .map(LabTest::failureOf)
        .hasOnlyElementsOfType(TargetUnavailableException.class);
  }
}
