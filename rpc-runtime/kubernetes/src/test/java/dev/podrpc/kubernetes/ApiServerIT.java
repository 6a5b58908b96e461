package dev.podrpc.kubernetes;

import static dev.podrpc.BreakerState.OPEN;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The watch on the kube-apiserver that {@code .ci/kubernetes} starts, as a service account that has
 * the rights of {@code rbac.yaml} and no others.
 */
class ApiServerIT extends WatchBehaviours {
  private KubernetesClient admin;
  private Config watcher;

  @BeforeAll
  void grantTheDocumentedRights() throws IOException {
    admin = clientOf(withToken(Files.readString(Path.of(setting("dir"), "admin-token")).strip()));
    admin
        .resource(
            new NamespaceBuilder().withNewMetadata().withName(Pods.NAMESPACE).endMetadata().build())
        .create();
    watcher = account("ai-manager");
    applyManifest("ai-manager");
  }

  @AfterAll
  void disconnect() {
    admin.close();
  }

  @Override
  KubernetesClient admin() {
    return admin;
  }

  @Override
  Config watcher() {
    return watcher;
  }

  @Test
  void withoutTheRoleNothingIsOpenedUntilItIsGranted() throws IOException {
    client = test.closeAfter(clientOf(account("latecomer")));
    PodWatch watch = test.closeAfter(watch().start());
    assertThatThrownBy(() -> client.pods().inNamespace(Pods.NAMESPACE).list())
        .hasMessageContaining("forbidden");
    assertThat(watch.isSynced()).isFalse();
    assertThat(runtime.health().breakers()).isEmpty();

    applyManifest("latecomer");
    awaitState(SHARED, OPEN);
  }

  private void applyManifest(String account) throws IOException {
    String manifest =
        Files.readString(Path.of("rbac.yaml"))
            .replace("ai-manager", account)
            .replace("podrpc-pod-watch", "watch-for-" + account);
    admin.resourceList(manifest).create();
  }

  private Config account(String name) {
    var accounts = admin.serviceAccounts().inNamespace(Pods.NAMESPACE);
    accounts
        .resource(
            new ServiceAccountBuilder().withNewMetadata().withName(name).endMetadata().build())
        .create();
    return withToken(accounts.withName(name).tokenRequest().getStatus().getToken());
  }

  private static Config withToken(String token) {
    return configFor(setting("url"))
        .withCaCertFile(Path.of(setting("dir"), "apiserver.crt").toString())
        .withOauthToken(token)
        .build();
  }

  private static String setting(String name) {
    return requireNonNull(System.getProperty("apiserver." + name), "run this with .ci/kubernetes");
  }
}
