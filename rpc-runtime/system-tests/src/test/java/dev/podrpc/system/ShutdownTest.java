package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.rabbitmq.client.Delivery;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShutdownTest extends LabTest {
  @Test
  void drainingLeavesTheSharedQueueAndKeepsThePodsOwn() {
    Pod draining = pod("a", gate::holdSome, options -> options.closeTimeout(LONG));
    pod("b");
    LabClient lab = client();

    draining.server().drain();
    many(10, i -> lab.work("shared"));

    assertThat(lab.session("a", "own")).isEqualTo("a:own");
    assertThat(draining.runs()).containsExactly("own");
    assertThat(draining.runtime().health().ready()).isFalse();
    assertThat(draining.runtime().health().live()).isTrue();
  }

  @Test
  void closingWaitsForAHandlerThatWaitsOnACallOfItsOwn() {
    Peer peer = rig.peer();
    Peer.Requests inner = peer.listen(Lab.podQueue("inner"));
    AtomicReference<LabClient> own = new AtomicReference<>();
    Pod pod =
        pod("a", text -> own.get().session("inner", text), options -> options.closeTimeout(LONG));
    own.set(new LabClient(pod.runtime()).withTimeout(LONG));
    CompletableFuture<String> outer = client().withTimeout(LONG).workLater("x");
    Delivery nested = inner.next();

    CompletableFuture<Void> closing =
        CompletableFuture.runAsync(
            () -> {
              Thread.currentThread().interrupt(); // As at many a shutdown.
              pod.runtime().close();
              assertThat(Thread.interrupted()).isTrue();
            },
            NEW_THREAD);
    // A quorum queue goes on counting a cancelled consumer that holds a request, so ask the pod.
    eventually().until(() -> !pod.runtime().health().consumers().getOrDefault(Lab.QUEUE, false));
    assertThat(closing).isNotDone();
    peer.reply(nested, OK);

    assertThat(outer.join()).isEqualTo("ok");
    closing.join();
    assertThatThrownBy(() -> own.get().work("late"))
        .isInstanceOf(BrokerUnavailableException.class)
        .hasMessageContaining("closed");
    assertThat(pod.runtime().health().live()).isFalse();
  }

  @Test
  void aHandlerThatNeverEndsDoesNotHoldClosingUpAndItsRequestGoesToAnotherPod() {
    Pod stuck = pod("a", gate::pass, options -> options.closeTimeout(Duration.ofMillis(300)));
    CompletableFuture<String> call = client().withTimeout(LONG).echoLater("x");
    gate.awaitArrivals(1);
    pod("b", text -> "from b");

    stuck.server().close();

    assertThat(call.join()).isEqualTo("from b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRollingRestartFailsNoCallAndRunsNoneTwice(boolean quorum) {
    assumeTrue(!quorum || Rig.isRabbitMq(), "the embedded broker has no quorum queues");
    UnaryOperator<RpcRuntime.Builder> options =
        builder -> builder.closeTimeout(LONG).quorumQueues(quorum);
    List<Pod> pods = new ArrayList<>(List.of(pod("0", text -> text, options)));
    LabClient lab = client().withTimeout(LONG);
    AtomicBoolean rolling = new AtomicBoolean(true);
    AtomicInteger sent = new AtomicInteger();
    List<CompletableFuture<Boolean>> callers =
        many(
            16,
            i ->
                inBackground(
                    () -> {
                      while (rolling.get()) {
                        String text = "call " + sent.incrementAndGet();
                        assertThat(lab.work(text)).isEqualTo(text);
                      }
                      return true;
                    }));

    for (int next = 1; next <= 5; next++) {
      Pod fresh = pod(String.valueOf(next), text -> text, options);
      eventually().until(() -> fresh.runs().size() > 50);
      pods.get(next - 1).runtime().close();
      pods.add(fresh);
    }
    rolling.set(false);

    callers.forEach(CompletableFuture::join);
    assertThat(pods.stream().flatMap(pod -> pod.runs().stream()))
        .hasSize(sent.get())
        .doesNotHaveDuplicates();
  }

  @Test
  void aClosedRuntimeLeavesNoThreadAndNoMeterOfABreaker() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Pod pod = pod("a", text -> text, options -> options.breakerListener(transition -> {}));
    pod.runtime().addHealthCheck("check", () -> true);
    new LabClient(pod.runtime()).echoLater("x").join();

    pod.runtime().close();

    eventually()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .extracting(Thread::getName)
                    .noneMatch(name -> name.matches("podrpc.*|AMQP.*")));
    assertThat(meters.scrape()).doesNotContain("circuitbreaker");
  }
}
