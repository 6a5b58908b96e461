package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.impl.CredentialsProvider;
import com.rabbitmq.client.impl.DefaultCredentialsProvider;
import dev.podrpc.spring.app.Pipecat;
import dev.podrpc.spring.app.PipecatService;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.jks.JksSslStoreBundle;
import org.springframework.boot.ssl.jks.JksSslStoreDetails;
import org.springframework.context.annotation.Bean;

/** Which broker the starter connects to, and with which keys. */
class BrokerChoiceTest extends BootFixture {
  private static final String PASSWORD = "for-this-test";

  private static String store;
  private static SslBundle keys;

  /** One certificate is the key and the trust of both sides. */
  @BeforeAll
  static void makeKeys(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("keys.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=test"));
    command.addAll(List.of("-ext", "san=ip:127.0.0.1", "-storepass", PASSWORD));
    command.addAll(List.of("-keystore", file.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    store = file.toUri().toString();
    JksSslStoreDetails details = JksSslStoreDetails.forLocation(store).withPassword(PASSWORD);
    keys = SslBundle.of(new JksSslStoreBundle(details, details), SslBundleKey.of(PASSWORD));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ssl.enabled=true", "addresses=amqps://127.0.0.1"})
  void detailsWithNoBundleUseTlsAndTheStoresOfTheProperties(String turnsTlsOn) throws Exception {
    assertWorks(
        withStores()
            .properties("spring.rabbitmq." + turnsTlsOn)
            .initializers(ConnectionDetailsBeans.define("details", tlsPort(), null, false)));
  }

  @Test
  void detailsWithNoBundleUseTheNamedBundleWhoseCiphersAreWarnedAbout() throws Exception {
    String bundle = "spring.ssl.bundle.jks.broker.";
    assertWorks(
        app(PipecatService.class)
            .properties(
                "spring.rabbitmq.ssl.bundle=broker",
                bundle + "key.password=" + PASSWORD,
                bundle + "keystore.location=" + store,
                bundle + "keystore.password=" + PASSWORD,
                bundle + "truststore.location=" + store,
                bundle + "truststore.password=" + PASSWORD,
                bundle + "options.ciphers=TLS_AES_256_GCM_SHA384")
            .initializers(ConnectionDetailsBeans.define("details", tlsPort(), null, false)));

    assertThat(logged()).contains("does not apply the ciphers").doesNotContain(PASSWORD);
  }

  @Test
  void theBundleOfTheDetailsWinsOverTheStores() throws Exception {
    assertWorks(
        app(PipecatService.class)
            .properties("spring.rabbitmq.ssl.trust-store=absent.jks")
            .initializers(ConnectionDetailsBeans.define("details", tlsPort(), keys, false)));
  }

  @Test
  void thePrimaryDetailsWinOverOtherDetailsAndOverTheProperties() throws Exception {
    URI right = URI.create(broker.uri());
    assertWorks(
        app(PipecatService.class)
            .properties("spring.rabbitmq.virtual-host=none")
            .initializers(
                ConnectionDetailsBeans.define("other", right.resolve("/none"), null, false),
                ConnectionDetailsBeans.define("main", right, null, true)));
  }

  @Test
  void theStoresApplyToAUriWhoseSchemeIsInCapitals() throws IOException {
    assertWorks(
        withStores().properties("podrpc.uri=" + tlsPort().toString().replace("amqps:", "AMQPS:")));
  }

  @Test
  void aPlainUriThatOverridesTlsIsWarnedAbout() {
    run(app().properties("spring.rabbitmq.ssl.enabled=true", "podrpc.uri=" + broker.uri()));

    assertThat(logged()).contains("podrpc connects without TLS").doesNotContain("guest@");
  }

  static class Provider {
    @Bean
    CredentialsProvider vault() {
      return new DefaultCredentialsProvider("user", PASSWORD);
    }
  }

  @Test
  void aCredentialsProviderThatIsNotUsedIsWarnedAbout() {
    run(Provider.class);

    assertThat(logged()).contains("CredentialsProvider bean vault").doesNotContain(PASSWORD);
  }

  private SpringApplicationBuilder withStores() {
    return app(PipecatService.class)
        .properties(
            "spring.rabbitmq.ssl.key-store=" + store,
            "spring.rabbitmq.ssl.key-store-password=" + PASSWORD,
            "spring.rabbitmq.ssl.trust-store=" + store,
            "spring.rabbitmq.ssl.trust-store-password=" + PASSWORD);
  }

  private URI tlsPort() throws IOException {
    URI plain = URI.create(broker.uri());
    TlsListener listener = broker.closeAfter(new TlsListener(keys.createSslContext(), plain));
    return URI.create("amqps://127.0.0.1:" + listener.port() + plain.getPath());
  }

  private void assertWorks(SpringApplicationBuilder app) {
    assertThat(run(app).getBean(Pipecat.class).start()).isEqualTo("started");
  }
}
