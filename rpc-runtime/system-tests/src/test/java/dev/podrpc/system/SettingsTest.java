package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcCredentials;
import dev.podrpc.RpcRuntime;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Settings that would be dropped, or would give a secret away, are reported. */
class SettingsTest extends LabTest {
  @Test
  void aMixOfPlainAndTlsAddressesAndAReplacedRuleAreLogged() {
    Logs logs = rig.own(new Logs());

    rig.runtime(
        "mixed",
        options ->
            options
                .uri(rig.uri(), rig.link().uri().replace("amqp:", "amqps:"))
                .mapException(IOException.class, e -> null)
                .mapException(IOException.class, e -> null));

    assertThat(logs.lines().toString())
        .contains("use TLS", "a second rule for java.io.IOException");
  }

  @Test
  void aLoginThatCannotWorkIsNamedWithoutItsSecret() {
    RpcRuntime plain =
        rig.runtime("plain", options -> options.credentials(RpcCredentials::clientCertificate));
    RpcRuntime throwing =
        rig.runtime(
            "throwing",
            options ->
                options.credentials(
                    () -> {
                      throw new IllegalStateException("cannot parse hunter2");
                    }));

    eventually()
        .untilAsserted(
            () -> assertThat(plain.health().toString()).contains("needs an amqps:// URI"));
    eventually()
        .untilAsserted(
            () ->
                assertThat(throwing.health().toString())
                    .contains("threw java.lang.IllegalStateException at")
                    .doesNotContain("hunter2"));
  }
}
