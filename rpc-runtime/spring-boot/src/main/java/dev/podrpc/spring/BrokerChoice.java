package dev.podrpc.spring;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.impl.CredentialsProvider;
import dev.podrpc.RpcRuntime;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;

/**
 * Gives a builder the broker's address and the keys for it, from {@code podrpc.uri}, a {@code
 * RabbitConnectionDetails} bean or {@code spring.rabbitmq.*}.
 */
final class BrokerChoice {
  private static final Logger log = LoggerFactory.getLogger(BrokerChoice.class);

  private BrokerChoice() {}

  static void apply(
      List<String> named,
      RabbitSettings rabbit,
      ListableBeanFactory beans,
      RpcRuntime.Builder builder) {
    BrokerDetails details = named.isEmpty() ? BrokerDetails.in(beans) : null;
    List<String> uris =
        !named.isEmpty() ? named : details != null ? details.uris(rabbit.usesTls()) : rabbit.uris();
    builder.uri(uris.toArray(String[]::new));
    useKeys(
        () -> {
          SslBundle own = details == null ? null : details.bundle();
          return own != null ? own : rabbit.bundle(uris, () -> beans.getBean(SslBundles.class));
        },
        builder);
    if (named.isEmpty()) {
      warnOfCredentialsProviders(beans);
    } else if (rabbit.ssl().enabled() && !named.stream().allMatch(RabbitSettings::isTls)) {
      log.warn(
          "podrpc connects without TLS, although spring.rabbitmq.ssl.enabled is set, because"
              + " podrpc.uri has an amqp:// address. Write amqps:// there to use TLS.");
    }
  }

  /**
   * The keys are read now, so that bad ones fail the start, and again for each connection, so that
   * renewed ones are used.
   */
  private static void useKeys(Supplier<@Nullable SslBundle> keys, RpcRuntime.Builder builder) {
    SslBundle bundle = keys.get();
    if (bundle == null) {
      return;
    }
    SSLContext unused = bundle.createSslContext();
    builder.sslContextSupplier(() -> requireNonNull(keys.get()).createSslContext());
    if (bundle.getOptions().isSpecified()) {
      log.warn(
          "podrpc does not apply the ciphers and enabled-protocols of the broker's SSL bundle."
              + " Restrict them on the broker, or for the whole JVM.");
    }
  }

  private static void warnOfCredentialsProviders(ListableBeanFactory beans) {
    for (String name :
        BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, CredentialsProvider.class)) {
      log.warn(
          "podrpc does not log in with the CredentialsProvider bean {}, as Spring AMQP does. To"
              + " give podrpc such a login, call credentials(...) in an RpcRuntimeCustomizer.",
          name);
    }
  }
}
