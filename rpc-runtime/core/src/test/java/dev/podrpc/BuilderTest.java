package dev.podrpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class BuilderTest {
  @Test
  void theHostIdComesFromTheDownwardApi() {
    assertThat(RpcRuntime.Builder.hostIdIn(Map.of("POD_IP", "10.0.0.1"))).isEqualTo("10.0.0.1");
    assertThat(RpcRuntime.Builder.hostIdIn(Map.of("POD_IP", "10.0.0.1\n", "POD_UID", "u-1")))
        .isEqualTo("10.0.0.1_u-1");
    assertThat(RpcRuntime.Builder.hostIdIn(Map.of("POD_IP", "10.0.0.1", "POD_UID", "")))
        .isEqualTo("10.0.0.1");
    assertThat(RpcRuntime.Builder.hostIdIn(Map.of("POD_IP", " ", "POD_UID", "u-1"))).isNull();
  }

  @Test
  void aRuntimeWithoutABrokerSaysHowToNameOne() {
    assertThatThrownBy(RpcRuntime.builder("a")::build).hasMessageContaining("uri(...)");
  }

  @Test
  void aTlsContextIsNeverSilentlyUnused() throws Exception {
    RpcRuntime.Builder builder =
        RpcRuntime.builder("a").uri("amqp://127.0.0.1:1").sslContext(SSLContext.getDefault());

    assertThatThrownBy(builder::build).hasMessageContaining("not amqps://");
  }
}
