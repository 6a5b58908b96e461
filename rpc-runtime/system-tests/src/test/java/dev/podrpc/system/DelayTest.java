package dev.podrpc.system;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.GetResponse;
import dev.podrpc.BreakerState;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcResponse;
import dev.podrpc.RpcRuntime;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.rig.Peer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIf;
import org.junit.jupiter.api.condition.EnabledIf;

class DelayTest extends LabTest {

  @Test
  @EnabledIf(ON_RABBITMQ)
  void aDelayedRequestIsNeverEarlyAndNeverWaitsBehindALongerOne() {
    Map<String, Long> arrivals = new ConcurrentHashMap<>();
    Pod pod = pod("a", text -> String.valueOf(arrivals.put(text, System.nanoTime())));
    LabClient lab = client().withTimeout(LONG);
    lab.after(Duration.ZERO).work("0");
    eventually().until(() -> pod.runs().size() == 1);

    long start = System.nanoTime();
    for (int millis : new int[] {5000, 250, 2600}) {
      lab.after(Duration.ofMillis(millis)).session("a", String.valueOf(millis));
    }

    eventually()
        .untilAsserted(() -> assertThat(pod.runs()).containsExactly("0", "250", "2600", "5000"));
    Stream.of(250, 2600, 5000)
        .forEach(
            millis ->
                assertThat(arrivals.get(millis.toString()) - start)
                    .isGreaterThan(MILLISECONDS.toNanos(millis)));
  }

  /** The stored format: what waits in users' brokers must still be found by later versions. */
  @Test
  @EnabledIf(ON_RABBITMQ)
  void sevenDaysWaitInTheQueuesOfTheirBits() throws IOException {
    Peer peer = rig.peer();

    client().withTimeout(LONG).after(Duration.ofDays(7)).work("next week");

    GetResponse stored = peer.channel().basicGet("podrpc.delay.v2.22", true);
    long millis = 0;
    for (int bit = 0; bit < 23; bit++) {
      // The broker refuses a declaration that differs from the queue's own.
      String next = "podrpc.delay.v2." + (bit == 0 ? "due" : bit - 1);
      peer.channel()
          .queueDeclare(
              "podrpc.delay.v2." + bit,
              true,
              false,
              false,
              Map.of(
                  "x-message-ttl",
                  100L << bit,
                  "x-dead-letter-exchange",
                  next,
                  "x-queue-type",
                  "quorum",
                  "x-dead-letter-strategy",
                  "at-least-once",
                  "x-overflow",
                  "reject-publish"));
      millis += stored.getProps().getHeaders().containsKey("podrpc-delay-" + bit) ? 100L << bit : 0;
    }
    assertThat(Duration.ofMillis(millis)).isEqualTo(Duration.ofDays(7));
    assertThat(stored.getEnvelope().getRoutingKey()).isEqualTo(Lab.QUEUE);
    assertThat(stored.getProps().getDeliveryMode()).isEqualTo(2);
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void aDelayedRequestHasNoReplyAddressOrExpirationAndIsNoProbe() {
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller).withTimeout(LONG);
    fails(5, TargetUnavailableException.class, () -> lab.work("x"));
    clock.advance(COOLDOWN);
    Peer.Requests requests = rig.peer().listen(Lab.QUEUE);

    RpcResponse stored =
        caller.sendRequest(
            RpcRequest.of(Lab.QUEUE, "POST", "/v1/raw").withTimeout(LONG).after(SHORT));
    Delivery request = requests.next();

    assertThat(stored.statusCode()).isEqualTo(202);
    assertThat(request.getProperties().getReplyTo()).isNull();
    assertThat(request.getProperties().getExpiration()).isNull();
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(BreakerState.HALF_OPEN);
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void requestsForTargetsThatAreGoneHoldUpNoOthers() {
    Pod pod = pod("a");
    RpcRuntime caller = caller();
    LabClient.Delayed later = new LabClient(caller).withTimeout(LONG).after(SHORT);

    for (int i = 0; i < 80; i++) {
      later.session("gone", "lost");
      caller.sendRequest(RpcRequest.of("lab.missing", "POST", "/v1/work").after(SHORT));
    }
    later.session("a", "own");
    later.work("shared");

    eventually()
        .untilAsserted(() -> assertThat(pod.runs()).containsExactlyInAnyOrder("own", "shared"));
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void copiesOfOneRequestRunOnceAcrossPodsAndTheirSuccessors() {
    List<Pod> pods = new ArrayList<>(many(2, i -> pod("p" + i)));
    Peer broker = rig.peer();
    List<AMQP.BasicProperties> requests =
        many(
            50,
            i ->
                new AMQP.BasicProperties.Builder()
                    .headers(Map.of("podrpc-delayed-id", UUID.randomUUID().toString()))
                    .build());
    IntConsumer sendCopy = i -> broker.publish(Lab.QUEUE, requests.get(i), work("r" + i));

    IntStream.range(0, 100).map(i -> i / 2).forEach(sendCopy);
    eventually().until(() -> count("podrpc.server.refusals", "reason", "DUPLICATE") == 50);
    pods.forEach(pod -> pod.runtime().close());
    pods.add(pod("later"));
    IntStream.range(0, 50).forEach(sendCopy);

    eventually().until(() -> count("podrpc.server.refusals", "reason", "DUPLICATE") == 100);
    assertThat(pods.stream().flatMap(pod -> pod.runs().stream()))
        .containsExactlyInAnyOrderElementsOf(many(50, i -> "r" + i));
  }

  @Test
  @DisabledIf(ON_RABBITMQ)
  void aBrokerThatCannotDelaySaysSoAndCallsGoOn() {
    pod("a");
    LabClient lab = client().withTimeout(LONG);

    assertThatThrownBy(() -> lab.after(SHORT).work("x"))
        .isInstanceOf(BrokerUnavailableException.class)
        .hasMessageContaining("this broker cannot delay requests");
    assertThat(lab.work("now")).isEqualTo("now");
  }

  @Test
  void aDelayOutOfRangeIsRefused() {
    LabClient lab = client();

    for (Duration delay : List.of(Duration.ofNanos(-1), Duration.ofDays(7).plusNanos(1))) {
      assertThatThrownBy(() -> lab.after(delay))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("from zero to 7 days");
    }
  }
}
