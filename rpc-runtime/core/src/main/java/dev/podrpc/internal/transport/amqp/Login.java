package dev.podrpc.internal.transport.amqp;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one connection logs in with.
 *
 * @param byCertificate whether the TLS client certificate is the login, in place of the rest
 * @param expiresAt when the secret stops working, or null if it does not
 */
public record Login(
    String user, String secret, boolean byCertificate, @Nullable Instant expiresAt) {
  @Override
  public String toString() {
    return byCertificate ? "the client certificate" : "the user \"" + user + "\"";
  }
}
