package dev.podrpc.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.util.List;

/** Plays the kubelet for the pods of one service, since the tests' API servers have no nodes. */
record Pods(KubernetesClient admin, String app) {
  static final String NAMESPACE = "voip";

  Pod pending(String name) {
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withName(app + "-" + name)
            .addToLabels("app", app)
            .endMetadata()
            .withNewSpec()
            .addNewContainer()
            .withName("main")
            .withImage("pipecat")
            .endContainer()
            .endSpec()
            .build();
    return admin.pods().inNamespace(NAMESPACE).resource(pod).create();
  }

  Pod ready(String name, String ip) {
    pending(name);
    return report(name, "Running", ip, true);
  }

  Pod report(String name, String phase, String ip, boolean ready) {
    Pod pod = named(name).get();
    pod.setStatus(
        new PodStatusBuilder()
            .withPhase(phase)
            .withPodIP(ip)
            .addNewCondition()
            .withType("Ready")
            .withStatus(ready ? "True" : "False")
            .endCondition()
            .build());
    return admin.pods().inNamespace(NAMESPACE).resource(pod).updateStatus();
  }

  /** A finalizer keeps the pod in the state in which a kubelet would be stopping it. */
  void terminate(String name) {
    setFinalizers(name, List.of("podrpc.dev/test"));
    delete(name);
  }

  void finishTerminating(String name) {
    setFinalizers(name, List.of());
  }

  void delete(String name) {
    named(name).delete();
  }

  private void setFinalizers(String name, List<String> finalizers) {
    Pod pod = named(name).get();
    pod.getMetadata().setFinalizers(finalizers);
    admin.pods().inNamespace(NAMESPACE).resource(pod).update();
  }

  private PodResource named(String name) {
    return admin.pods().inNamespace(NAMESPACE).withName(app + "-" + name);
  }
}
