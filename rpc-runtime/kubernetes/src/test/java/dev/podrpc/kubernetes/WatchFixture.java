package dev.podrpc.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.BreakerState;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTarget;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.testing.BrokerLink;
import dev.podrpc.testing.FakeClock;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** A runtime, and a client whose way to the API server can be cut. Each test has its own pods. */
@WithBroker
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WatchFixture {
  @RpcService(queue = "pipecat")
  interface PipecatV1 {}

  @RpcService(queue = "admin", podQueue = "admin.{host}.request")
  interface AdminV1 {}

  static final RpcTarget SHARED = RpcTarget.shared(PipecatV1.class);

  final FakeClock clock = new FakeClock();
  TestBroker test;
  RpcRuntime runtime;
  BrokerLink link;
  KubernetesClient client;
  Pods pods;

  /** A client that may do anything. */
  abstract KubernetesClient admin();

  /** The server and the credentials of the watch. */
  abstract Config watcher();

  @BeforeEach
  void connect(TestBroker broker) {
    test = broker;
    runtime = test.closeAfter(RpcRuntime.builder("ai-manager").uri(broker.uri()).build());
    link = test.closeAfter(BrokerLink.to(watcher().getMasterUrl()));
    client =
        test.closeAfter(clientOf(new ConfigBuilder(watcher()).withMasterUrl(link.uri()).build()));
    pods = new Pods(admin(), "app-" + UUID.randomUUID());
  }

  static ConfigBuilder configFor(String url) {
    return new ConfigBuilder(Config.empty())
        .withMasterUrl(url)
        .withRequestRetryBackoffLimit(0)
        .withWatchReconnectInterval(20);
  }

  static KubernetesClient clientOf(Config config) {
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  /** A watch that checks its holds only when the test says so. */
  PodWatch.Builder watch() {
    return PodWatch.builder(runtime, client)
        .namespace(Pods.NAMESPACE)
        .label("app", pods.app())
        .contract(PipecatV1.class)
        .checkInterval(Duration.ofHours(1))
        .clock(clock);
  }

  PodWatch synced(PodWatch.Builder builder) {
    PodWatch watch = test.closeAfter(builder.start());
    // The mock server, unlike a real one, loses what is deleted between a list and its watch.
    await().until(() -> watch.isSynced() && watch.isWatching());
    return watch;
  }

  /** Events come in order, so a later pod's end shows that all before it were handled. */
  void awaitEarlierEvents() {
    String name = UUID.randomUUID().toString();
    pods.pending(name);
    Pod marker = pods.report(name, "Failed", "10.9.9.9", false);
    await().until(() -> isOpen(queueOf(marker)) || isOpen(queueOf("10.9.9.9")));
  }

  void awaitState(RpcTarget target, BreakerState state) {
    await().untilAsserted(() -> assertThat(stateOf(target)).as(target.queue()).isEqualTo(state));
  }

  BreakerState stateOf(RpcTarget target) {
    return runtime.health().breakers().getOrDefault(target.queue(), BreakerState.CLOSED);
  }

  static RpcTarget queueOf(Pod pod) {
    return queueOf(pod.getStatus().getPodIP() + "_" + pod.getMetadata().getUid());
  }

  static RpcTarget queueOf(String hostId) {
    return RpcTarget.pod(PipecatV1.class, hostId);
  }

  static ConditionFactory await() {
    return Awaitility.await().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofSeconds(30));
  }

  private boolean isOpen(RpcTarget target) {
    return stateOf(target) == BreakerState.OPEN;
  }
}
