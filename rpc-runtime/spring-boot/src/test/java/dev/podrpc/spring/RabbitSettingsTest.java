package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.internal.transport.amqp.BrokerAddress;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.SslOptions;
import org.springframework.boot.ssl.SslStoreBundle;
import org.springframework.mock.env.MockEnvironment;

/** These tests only read properties, and connect to nothing. */
class RabbitSettingsTest {
  private static final String ODD = "p@ss:w/o?r#d %2F+é";

  @Test
  void oddCharactersReachTheRuntimeUnchanged() {
    assertThat(
            nodes(
                "host=rabbit_1",
                "port=5673",
                "username=a:b",
                "password=" + ODD,
                "virtual-host=/x y"))
        .containsExactly(new BrokerAddress(false, "a:b", ODD, "rabbit_1", 5673, "/x y"));
  }

  @Test
  void tlsChangesTheDefaultPort() {
    assertThat(nodes("host=::1", "ssl.enabled=true"))
        .containsExactly(new BrokerAddress(true, "guest", "guest", "[::1]", 5671, "/"));
  }

  @Test
  void addressesReplaceTheHostAndTakeTheOtherProperties() {
    assertThat(
            nodes("host=unused", "addresses=a:1, b", "username=u", "password=p", "virtual-host=v"))
        .containsExactly(
            new BrokerAddress(false, "u", "p", "a", 1, "v"),
            new BrokerAddress(false, "u", "p", "b", 5672, "v"));
  }

  @Test
  void theFirstAddressSpeaksForAll() {
    assertThat(nodes("addresses=amqps://me:" + ODD + "@a/v,b:2", "username=unused"))
        .containsExactly(
            new BrokerAddress(true, "me", ODD, "a", 5671, "v"),
            new BrokerAddress(true, "me", ODD, "b", 2, "v"));
  }

  @Test
  void aMalformedAddressIsRefusedWithoutItsPassword() {
    assertThatThrownBy(() -> nodes("addresses=amqp://me:secret@"))
        .hasMessageContaining("spring.rabbitmq.addresses")
        .hasMessageNotContaining("secret");
  }

  @Test
  void aBundleTurnsTlsOnAndGivesTheKeys() {
    RabbitSettings settings = settings("host=a", "ssl.bundle=broker");
    SslBundle bundle =
        SslBundle.of(SslStoreBundle.NONE, SslBundleKey.NONE, SslOptions.NONE, "TLSv1.2");
    assertThat(settings.uris()).singleElement().asString().startsWith("amqps://");
    assertThat(
            settings
                .bundle(settings.uris(), () -> new DefaultSslBundleRegistry("broker", bundle))
                .getProtocol())
        .isEqualTo("TLSv1.2");
  }

  @Test
  void aTrustStoreIsOpenedOnlyForTls(@TempDir Path folder) throws Exception {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    try (OutputStream out = Files.newOutputStream(folder.resolve("trust.jks"))) {
      store.store(out, "right".toCharArray());
    }
    String location = "ssl.trust-store=" + folder.resolve("trust.jks").toUri();
    RabbitSettings right = settings(location, "ssl.trust-store-password=right");
    RabbitSettings wrong = settings(location, "ssl.trust-store-password=wrong");
    assertThat(right.bundle(List.of("amqps://a"), DefaultSslBundleRegistry::new).createSslContext())
        .isNotNull();
    assertThat(wrong.bundle(List.of("amqp://a"), DefaultSslBundleRegistry::new)).isNull();
    assertThatThrownBy(
            () ->
                wrong
                    .bundle(List.of("amqps://a"), DefaultSslBundleRegistry::new)
                    .createSslContext())
        .hasStackTraceContaining("password");
  }

  @Test
  void aBareNameIsAlsoLookedForOnTheClassPath() throws Exception {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    try (OutputStream out = Files.newOutputStream(Path.of("target/test-classes/trust.jks"))) {
      store.store(out, "right".toCharArray());
    }

    assertThat(
            settings("ssl.trust-store=trust.jks", "ssl.trust-store-password=right")
                .bundle(List.of("amqps://a"), DefaultSslBundleRegistry::new)
                .createSslContext())
        .isNotNull();
  }

  private static List<BrokerAddress> nodes(String... properties) {
    return settings(properties).uris().stream().map(BrokerAddress::parse).toList();
  }

  private static RabbitSettings settings(String... properties) {
    MockEnvironment environment = new MockEnvironment();
    for (String property : properties) {
      String[] parts = property.split("=", 2);
      // Spring 6 also has an overload for a String, which a class compiled there would miss on 7.
      environment.setProperty("spring.rabbitmq." + parts[0], (Object) parts[1]);
    }
    return RabbitSettings.in(environment);
  }
}
