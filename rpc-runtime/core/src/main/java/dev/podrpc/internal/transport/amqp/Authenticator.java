package dev.podrpc.internal.transport.amqp;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import com.rabbitmq.client.impl.CredentialsProvider;
import com.rabbitmq.client.impl.CredentialsRefreshService;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs one connection in, and replaces its token before that expires. It runs on the reconnect
 * loop's thread, so the AMQP client's own refresh service and its threads are not needed.
 */
final class Authenticator implements CredentialsProvider, CredentialsRefreshService {
  private static final Logger log = LoggerFactory.getLogger(Authenticator.class);

  private final Supplier<Login> source;
  private Login login;
  private Instant askedAt = Instant.now();
  private Callable<Boolean> sendSecret = () -> false;

  Authenticator(Supplier<Login> source) throws IOException {
    this.source = source;
    login = ask(source);
  }

  void configure(ConnectionFactory factory, boolean usesTls) throws IOException {
    if (login.byCertificate() && !usesTls) {
      throw new IOException("a login by client certificate needs an amqps:// URI");
    }
    factory.setCredentialsProvider(this);
    factory.setCredentialsRefreshService(this);
    if (login.byCertificate()) {
      factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
    }
  }

  /** Asks for a new token each time that half of the old one's remaining time has passed. */
  void renewIfDue() throws IOException {
    Instant expiresAt = login.expiresAt();
    Instant now = Instant.now();
    if (expiresAt == null
        || now.isBefore(askedAt.plus(Duration.between(askedAt, expiresAt).dividedBy(2)))) {
      return;
    }
    askedAt = now;
    Login old = login;
    try {
      login = ask(source);
    } catch (IOException e) {
      log.warn("The token that expires at {} is not renewed yet: {}", expiresAt, e.getMessage());
    }
    if (!login.secret().equals(old.secret())) {
      try {
        sendSecret.call();
      } catch (Exception e) {
        throw new IOException(e);
      }
    }
  }

  @Override
  public String getUsername() {
    return login.user();
  }

  @Override
  public String getPassword() {
    return login.secret();
  }

  @Override
  public @Nullable Duration getTimeBeforeExpiration() {
    return login.expiresAt() == null ? null : Duration.between(Instant.now(), login.expiresAt());
  }

  @Override
  public String register(CredentialsProvider provider, Callable<Boolean> sendSecret) {
    this.sendSecret = sendSecret;
    return "";
  }

  @Override
  public void unregister(CredentialsProvider provider, String registration) {}

  @Override
  public boolean isApproachingExpiration(Duration left) {
    return false; // The login was fetched for this very connection.
  }

  private static Login ask(Supplier<Login> source) throws IOException {
    try {
      return source.get();
    } catch (Exception e) { // Kotlin and Lombok throw checked exceptions undeclared.
      // Its message may quote a secret, so only its class and its place are shown.
      throw new IOException(
          "the supplier of credentials threw "
              + e.getClass().getName()
              + Stream.of(e.getStackTrace()).findFirst().map(frame -> " at " + frame).orElse(""));
    }
  }
}
