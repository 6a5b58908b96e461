package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcCredentials;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.Certificate;
import dev.podrpc.rig.RabbitCluster;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Passwords that rotate, tokens that expire, and certificates that are renewed. */
@EnabledIfSystemProperty(named = RabbitCluster.SBIN, matches = ".+")
class CredentialsTest extends PrivateNodeFixture {
  private static final Duration TOKEN_LIFE = Duration.ofSeconds(4);

  private static KeyPair issuer;
  private static SSLContext oldCertificate;
  private static SSLContext newCertificate;
  private static int tlsPort;

  @BeforeAll
  static void start(@TempDir Path directory) throws Exception {
    issuer = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    Certificate broker = Certificate.make(directory, "localhost");
    Certificate authority = Certificate.make(directory, "authority");
    oldCertificate = broker.trustingContext(authority.issue("old"));
    newCertificate = broker.trustingContext(authority.issue("renewed"));
    tlsPort = RabbitCluster.freePort();
    cluster =
        new RabbitCluster(
            directory,
            1,
            List.of("rabbitmq_auth_backend_oauth2", "rabbitmq_auth_mechanism_ssl"),
            "auth_backends.1 = internal",
            "auth_backends.2 = rabbit_auth_backend_oauth2",
            "auth_oauth2.resource_server_id = rabbitmq",
            "auth_oauth2.default_key = test",
            "auth_oauth2.signing_keys.test = "
                + Certificate.pem(
                    directory.resolve("issuer.pem"), "PUBLIC KEY", issuer.getPublic().getEncoded()),
            "auth_mechanisms.1 = PLAIN",
            "auth_mechanisms.2 = EXTERNAL",
            "ssl_cert_login_from = common_name",
            "listeners.ssl.default = 127.0.0.1:" + tlsPort,
            "ssl_options.certfile = " + broker.chain(),
            "ssl_options.keyfile = " + broker.key(),
            "ssl_options.cacertfile = " + authority.chain(),
            "ssl_options.verify = verify_peer",
            "ssl_options.fail_if_no_peer_cert = true");
    node = cluster.node(0);
  }

  @Test
  void aRotatedPasswordIsUsedAtTheNextConnectionAndNeverLogged() {
    Logs logs = rig.own(new Logs());
    addUser("rotating", "first-secret");
    AtomicReference<String> password = new AtomicReference<>("first-secret");
    Pod pod =
        pod(
            "a",
            text -> text,
            options ->
                options.credentials(() -> RpcCredentials.password("rotating", password.get())));

    node.ctl("change_password", "rotating", "second-secret");
    node.ctl("close_all_connections", "rotation");
    eventually().until(() -> pod.runtime().health().toString().contains("refused the user name"));
    password.set(null);
    eventually()
        .until(
            () -> pod.runtime().health().toString().contains("the supplier of credentials threw"));
    password.set("second-secret");

    eventually().until(() -> pod.runtime().health().ready());
    assertThat(client().work("x")).isEqualTo("x");
    assertThat(logs.lines() + " " + RpcCredentials.password("user", "third-secret"))
        .doesNotContain("-secret");
  }

  @Test
  void aTokenIsRenewedOnTheLiveConnections() {
    Logs logs = rig.own(new Logs());
    UnaryOperator<RpcRuntime.Builder> byToken =
        options -> options.credentials(CredentialsTest::newToken);
    pod("a", text -> text, byToken);
    LabClient lab = new LabClient(caller(byToken));

    eventually()
        .during(TOKEN_LIFE.multipliedBy(2))
        .until(() -> lab.session("a", "x").equals("a:x"));

    lab.withTimeout(LONG).after(SHORT).session("a", "a new connection gets a new token");
    assertThat(logs.lines()).noneMatch(line -> line.contains("No connection"));
  }

  @Test
  void aCertificateIsALoginAndARenewedOneNeedsNoRestart() {
    addUser("old", "unused");
    addUser("renewed", "unused");
    AtomicReference<SSLContext> current = new AtomicReference<>(oldCertificate);
    Pod pod =
        pod(
            "a",
            text -> text,
            options ->
                options
                    .uri("amqps://localhost:" + tlsPort)
                    .sslContextSupplier(current::get)
                    .credentials(RpcCredentials::clientCertificate));
    assertThat(node.ctl("list_connections", "user", "auth_mechanism")).contains("old\tEXTERNAL");

    current.set(newCertificate);
    node.ctl("delete_user", "old");
    node.ctl("close_all_connections", "renewal");

    eventually()
        .until(
            () ->
                pod.runtime().health().ready()
                    && node.ctl("list_connections", "user").contains("renewed"));
    assertThat(client().work("x")).isEqualTo("x");
  }

  private static void addUser(String name, String password) {
    node.ctl("add_user", name, password);
    node.ctl("set_permissions", name, ".*", ".*", ".*");
  }

  private static RpcCredentials newToken() {
    Instant expiresAt = Instant.ofEpochSecond(Instant.now().plus(TOKEN_LIFE).getEpochSecond() + 1);
    String claims =
        """
        {"sub":"lab","aud":"rabbitmq","exp":%d,
         "scope":["rabbitmq.configure:*/*","rabbitmq.write:*/*","rabbitmq.read:*/*"]}"""
            .formatted(expiresAt.getEpochSecond());
    String signed =
        encode("{\"alg\":\"RS256\",\"kid\":\"test\"}".getBytes(UTF_8))
            + "."
            + encode(claims.getBytes(UTF_8));
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initSign(issuer.getPrivate());
      signature.update(signed.getBytes(UTF_8));
      return RpcCredentials.token(signed + "." + encode(signature.sign()), expiresAt);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
