package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.transport.amqp.Login;
import java.time.Instant;

/**
 * What a runtime logs in to the broker with. It is immutable, and never prints its secret.
 *
 * @see RpcRuntime.Builder#credentials
 */
public final class RpcCredentials {
  private final Login login;

  private RpcCredentials(Login login) {
    this.login = login;
  }

  /** A user and a password. A connection that is open stays open when the password changes. */
  public static RpcCredentials password(String user, String password) {
    return new RpcCredentials(
        new Login(requireNonNull(user, "user"), requireNonNull(password, "password"), false, null));
  }

  /**
   * An OAuth 2 access token. The runtime asks for credentials again each time that half of the
   * token's remaining time has passed, and gives a new token to the broker without reconnecting.
   */
  public static RpcCredentials token(String token, Instant expiresAt) {
    return new RpcCredentials(
        new Login(
            "", requireNonNull(token, "token"), false, requireNonNull(expiresAt, "expiresAt")));
  }

  /** The client certificate of the runtime's TLS context, by SASL EXTERNAL. */
  public static RpcCredentials clientCertificate() {
    return new RpcCredentials(new Login("", "", true, null));
  }

  Login login() {
    return login;
  }

  @Override
  public String toString() {
    return "RpcCredentials[" + login + "]";
  }
}
