package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Method;
import dev.podrpc.rig.MethodProxy;
import dev.podrpc.rig.Peer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** What a claim log that is slow, broken or off may cost. A proxy stands in for each fault. */
@EnabledIf(LabTest.ON_RABBITMQ)
class ClaimLogTest extends LabTest {
  private static final String STREAM = "podrpc.delay.v2.claims." + Lab.QUEUE;

  /** The claims are stored, but the pod's reader does not reach them, as in a long log. */
  @Test
  void aRequestNeverLosesToItsOwnClaimHoweverLateThatIsRead() {
    Peer peer = rig.peer();
    peer.declare("lab.silent", Map.of("x-queue-type", "stream"));
    MethodProxy proxy = proxy(readingFrom("lab.silent"));
    Pod pod = podBehind(proxy, "a");
    List<String> texts = many(50, i -> "r" + i);

    texts.forEach(text -> peer.publish(Lab.QUEUE, delayed(), work(text)));
    eventually().until(() -> !warnings(pod).isEmpty());
    proxy.rewrite(method -> method);

    eventually().until(() -> warnings(pod).isEmpty() && pod.runs().size() >= texts.size());
    assertThat(pod.runs()).containsExactlyInAnyOrderElementsOf(texts);
    assertThat(count("podrpc.server.refusals")).isZero();
  }

  /** A node with no replica refuses readers. With closed ports, no claim is ever stored. */
  @Test
  void requestsRunWithAWarningOnANodeWithNoReplicaOrWithClosedStreamPorts() {
    List<Pod> pods =
        List.of(
            podBehind(proxy(readingFrom("lab.missing")), "a"),
            podBehind(proxy(ClaimLogTest::losingClaims), "b"));
    Peer peer = rig.peer();

    for (int i = 0; i < 4; i++) {
      peer.publish(Lab.QUEUE, delayed(), work("first"));
    }

    eventually().until(() -> runs(pods) == 4);
    for (Pod pod : pods) {
      assertThat(warnings(pod)).singleElement().asString().contains(STREAM, "6000 to 6500");
    }
    peer.publish(Lab.QUEUE, delayed(), work("does not wait for the log"));
    eventually().atMost(Duration.ofSeconds(5)).until(() -> runs(pods) == 5);
  }

  @Test
  void aPodThatClosesWhileItWaitsForTheLogLosesNoRequest() {
    MethodProxy proxy = proxy(ClaimLogTest::losingClaims);
    Pod leaving =
        pod(
            "a",
            text -> text,
            options -> options.uri(proxy.uri()).closeTimeout(Duration.ofSeconds(5)));
    rig.peer().publish(Lab.QUEUE, delayed(), work("x"));
    eventually().until(() -> proxy.sent().stream().anyMatch(sent -> isClaim(sent.method())));
    List<Pod> pods = List.of(leaving, pod("b"));

    leaving.runtime().close();

    eventually().until(() -> runs(pods) == 1);
    assertThat(count("podrpc.server.refusals")).isZero();
  }

  @Test
  void aSingleClaimIsAcknowledgedSoThatTheBrokerDoesNotTimeTheReaderOut() {
    rig.peer().tryDelete(STREAM);
    MethodProxy proxy = proxy(method -> method);
    Pod pod = podBehind(proxy, "a");

    rig.peer().publish(Lab.QUEUE, delayed(), work("x"));

    eventually().until(() -> pod.runs().size() == 1);
    MethodProxy.Sent reader =
        proxy.sent().stream().filter(sent -> isRead(sent.method())).findFirst().orElseThrow();
    eventually()
        .untilAsserted(
            () ->
                assertThat(proxy.sent())
                    .filteredOn(sent -> sent.client().equals(reader.client()))
                    .filteredOn(sent -> sent.channel() == reader.channel())
                    .anyMatch(sent -> sent.method() instanceof AMQP.Basic.Ack));
  }

  @Test
  void withTheLogOffNoStreamIsMadeAndAPodStillKnowsItsOwnDuplicates() {
    MethodProxy proxy = proxy(method -> method);
    Pod pod = pod("a", text -> text, options -> options.uri(proxy.uri()).claimLog(false));
    Peer peer = rig.peer();
    AMQP.BasicProperties request = delayed();

    peer.publish(Lab.QUEUE, request, work("x"));
    peer.publish(Lab.QUEUE, request, work("x"));

    eventually().until(() -> count("podrpc.server.refusals", "reason", "DUPLICATE") == 1);
    eventually().untilAsserted(() -> assertThat(pod.runs()).containsExactly("x"));
    assertThat(proxy.sent()).noneMatch(sent -> sent.method().toString().contains(STREAM));
    assertThat(warnings(pod)).singleElement().asString().contains("claimLog is off");
  }

  private MethodProxy proxy(UnaryOperator<Method> rule) {
    MethodProxy proxy = rig.own(new MethodProxy(rig.uri()));
    proxy.rewrite(rule);
    return proxy;
  }

  private Pod podBehind(MethodProxy proxy, String hostId) {
    return pod(hostId, text -> text, options -> options.uri(proxy.uri()));
  }

  private static UnaryOperator<Method> readingFrom(String queue) {
    return method ->
        method instanceof AMQP.Basic.Consume read && isRead(read)
            ? new AMQP.Basic.Consume.Builder().queue(queue).arguments(read.getArguments()).build()
            : method;
  }

  private static Method losingClaims(Method method) {
    return isClaim(method)
        ? new AMQP.Basic.Publish.Builder().routingKey("lab.missing").build()
        : method;
  }

  private static boolean isRead(Method method) {
    return method instanceof AMQP.Basic.Consume read && read.getQueue().equals(STREAM);
  }

  private static boolean isClaim(Method method) {
    return method instanceof AMQP.Basic.Publish claim && claim.getRoutingKey().equals(STREAM);
  }

  private static AMQP.BasicProperties delayed() {
    return new AMQP.BasicProperties.Builder()
        .headers(Map.of("podrpc-delayed-id", UUID.randomUUID().toString()))
        .build();
  }

  private static List<String> warnings(Pod pod) {
    return pod.runtime().health().warnings();
  }

  private static int runs(List<Pod> pods) {
    return pods.stream().mapToInt(pod -> pod.runs().size()).sum();
  }
}
