package dev.podrpc.examples.pipecat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.testing.EmbeddedBroker;
import dev.podrpc.testing.TestBroker;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ProbesTest {
  @Test
  void aPodIsReadyUntilItDrainsAndLiveUntilItCloses() throws IOException {
    try (EmbeddedBroker broker = EmbeddedBroker.start();
        TestBroker own = broker.isolate()) {
      RpcRuntime runtime =
          own.closeAfter(RpcRuntime.builder("probed").uri(own.uri()).hostId("a").build());
      RpcServer server = runtime.serve(PipecatV1Server.bind(new PipecatService("a")));
      HttpServer probes =
          Probes.start(runtime, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      own.closeAfter((AutoCloseable) () -> probes.stop(0));

      await().until(() -> status(probes, "/ready") == 200);
      server.drain();
      assertThat(status(probes, "/ready")).isEqualTo(503);
      assertThat(status(probes, "/live")).isEqualTo(200);
      runtime.close();
      assertThat(status(probes, "/live")).isEqualTo(503);
    }
    assertThat(Path.of("kubernetes.yaml"))
        .content()
        .contains("path: /ready", "path: /live", "PROBE_PORT");
  }

  private static int status(HttpServer probes, String path) throws IOException {
    URI uri = URI.create("http://127.0.0.1:" + probes.getAddress().getPort() + path);
    return ((HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY)).getResponseCode();
  }
}
