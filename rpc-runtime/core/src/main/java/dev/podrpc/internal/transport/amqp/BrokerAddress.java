package dev.podrpc.internal.transport.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The address and login of one broker node, read from an AMQP URI. The AMQP client's parser is not
 * used, because it puts the password in its errors, and connects to {@code localhost} if the host
 * name has an underscore.
 */
public record BrokerAddress(
    boolean tls, String user, String password, String host, int port, String virtualHost) {
  private static final Logger log = LoggerFactory.getLogger(BrokerAddress.class);
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)amqp(?<tls>s?)://(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?"
              + "(?<host>[\\w.-]+|\\[[0-9a-f:.]+])(?::(?<port>\\d{1,5}))?(?:/(?<vhost>[^?#@/]*|/))?(?<options>\\?[^#@]*)?");
  private static final Pattern AMAZON_MQ =
      Pattern.compile("(?i).+\\.mq\\.[a-z0-9-]+\\.(amazonaws\\.com(\\.cn)?|on\\.aws)\\.?");

  /** Throws {@link IllegalArgumentException}, with no part of the URI in it. */
  public static BrokerAddress parse(String uri) {
    Matcher parts = FORM.matcher(uri.strip());
    if (!parts.matches()) {
      throw malformed();
    }
    boolean tls = !parts.group("tls").isEmpty();
    int port =
        parts.group("port") != null ? Integer.parseInt(parts.group("port")) : tls ? 5671 : 5672;
    if (port < 1 || port > 65535) {
      throw malformed();
    }
    // A bare trailing slash means the default virtual host, as it does to Go's client.
    String virtualHost = decode(parts.group("vhost"), "");
    BrokerAddress node =
        new BrokerAddress(
            tls,
            decode(parts.group("user"), "guest"),
            decode(parts.group("password"), "guest"),
            parts.group("host"),
            port,
            virtualHost.isEmpty() ? "/" : virtualHost);
    if (parts.group("options") != null) {
      log.warn("The query of the URI of {} is ignored: set options on the builder", node);
    }
    return node;
  }

  /** Whether the host's name is one that Amazon MQ gives its brokers. */
  public boolean isAmazonMq() {
    return AMAZON_MQ.matcher(host).matches();
  }

  @Override
  public String toString() {
    return (tls ? "amqps://" : "amqp://")
        + host
        + ":"
        + port
        + (virtualHost.equals("/") ? "" : "/" + virtualHost);
  }

  private static String decode(@Nullable String part, String absent) {
    try {
      return part == null ? absent : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException withTheText) {
      throw malformed();
    }
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "a broker URI is not of the form amqp[s]://user:password@host:port/vhost;"
            + " percent-encode any / ? # or % in the user, the password or the virtual host");
  }
}
