package dev.podrpc.examples.pipecat;

import static java.util.Objects.requireNonNull;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;

/**
 * One pod of the service. It reads {@code AMQP_URI}, {@code POD_IP} and {@code POD_UID}, and
 * answers probes if {@code PROBE_PORT} is set.
 */
public final class PipecatPod {
  private PipecatPod() {}

  public static void main(String[] arguments) throws IOException {
    String amqpUri = requireNonNull(System.getenv("AMQP_URI"), "set AMQP_URI to the broker's URI");
    // snippet:serve
    RpcRuntime runtime = RpcRuntime.builder("pipecat-manager").uri(amqpUri).build();
    PipecatService service = new PipecatService(runtime.hostId());
    RpcServer server = runtime.serve(PipecatV1Server.bind(service));
    // end:serve
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(runtime, server, service)));
    String probePort = System.getenv("PROBE_PORT");
    if (probePort != null) {
      Probes.start(
          runtime, new InetSocketAddress(System.getenv("POD_IP"), Integer.parseInt(probePort)));
    }
    System.out.println("Serving as " + runtime.hostId());
  }

  private static void stop(RpcRuntime runtime, RpcServer server, PipecatService service) {
    // snippet:stop
    try (runtime) {
      server.drain(); // No new sessions. Those that the pod holds can still be reached.
      service.awaitNoSessions(Duration.ofSeconds(30));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    // end:stop
  }
}
