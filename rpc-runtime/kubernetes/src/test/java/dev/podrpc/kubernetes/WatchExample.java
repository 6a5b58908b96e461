package dev.podrpc.kubernetes;

import dev.podrpc.RpcRuntime;
import dev.podrpc.kubernetes.WatchFixture.PipecatV1;
import io.fabric8.kubernetes.client.KubernetesClient;

/** The code that the manual quotes. */
final class WatchExample {
  private WatchExample() {}

  static PodWatch start(RpcRuntime runtime, KubernetesClient kubernetes) {
    // snippet:watch
    PodWatch watch =
        PodWatch.builder(runtime, kubernetes)
            .namespace("voip")
            .label("app", "pipecat-manager")
            .contract(PipecatV1.class)
            .start();
    // end:watch
    return watch;
  }
}
