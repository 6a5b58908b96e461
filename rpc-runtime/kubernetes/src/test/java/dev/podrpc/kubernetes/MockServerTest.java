package dev.podrpc.kubernetes;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The watch on fabric8's mock server. */
class MockServerTest extends WatchBehaviours {
  private final KubernetesMockServer server =
      new KubernetesMockServer(
          new Context(),
          new MockWebServer(),
          new HashMap<>(),
          new KubernetesCrudDispatcher(),
          false);
  private KubernetesClient admin;

  @BeforeAll
  void startServer() throws UnknownHostException {
    server.init(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
    admin = clientOf(watcher());
  }

  @AfterAll
  void stopServer() {
    admin.close();
    server.destroy();
  }

  @Override
  KubernetesClient admin() {
    return admin;
  }

  @Override
  Config watcher() {
    return configFor("http://127.0.0.1:" + server.getPort()).build();
  }

  @Test
  void aMissingOptionIsNamed() {
    PodWatch.Builder builder = PodWatch.builder(runtime, client);
    assertThatIllegalStateException().isThrownBy(builder::start).withMessageContaining("contract(");
    builder.contract(PipecatV1.class);
    assertThatIllegalStateException().isThrownBy(builder::start).withMessageContaining("label(");
    builder.label("app", "pipecat");
    assertThatIllegalStateException()
        .isThrownBy(builder::start)
        .withMessageContaining("namespace(");
  }

  @Test
  void aBadOptionIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> watch().contract(Runnable.class))
        .withMessage("java.lang.Runnable is not marked @RpcService");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> watch().checkInterval(Duration.ZERO))
        .withMessageContaining("checkInterval");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> watch().maxGoneQueues(0))
        .withMessageContaining("maxGoneQueues");
  }
}
