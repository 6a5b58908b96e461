package dev.podrpc.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.jks.JksSslStoreBundle;
import org.springframework.boot.ssl.jks.JksSslStoreDetails;
import org.springframework.core.env.Environment;

/** What {@code spring.rabbitmq.*} says of the broker, read without Spring AMQP. */
record RabbitSettings(
    @DefaultValue("localhost") String host,
    @Nullable Integer port,
    @DefaultValue List<String> addresses,
    @DefaultValue("guest") String username,
    @DefaultValue("guest") String password,
    @DefaultValue("/") String virtualHost,
    @DefaultValue Ssl ssl) {
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?:(?<scheme>amqps?)://)?(?:(?<user>[^:]*)(?::(?<password>.*))?@)?"
              + "(?<node>[^/@]+)(?:/(?<vhost>[^@]*))?");

  record Ssl(
      boolean enabled,
      @DefaultValue("") String bundle,
      @Nullable String keyStore,
      @DefaultValue("PKCS12") String keyStoreType,
      @Nullable String keyStorePassword,
      @Nullable String trustStore,
      @DefaultValue("JKS") String trustStoreType,
      @Nullable String trustStorePassword) {
    @Override
    public String toString() {
      return "Ssl[enabled=" + enabled + ", bundle=" + bundle + "]";
    }
  }

  static RabbitSettings in(Environment environment) {
    return Binder.get(environment).bindOrCreate("spring.rabbitmq", RabbitSettings.class);
  }

  /** As in Spring AMQP, the first address's scheme, user and virtual host hold for all nodes. */
  List<String> uris() {
    if (addresses.isEmpty()) {
      return List.of(uri(scheme(), username, password, node(host, port), virtualHost));
    }
    Matcher first = parse(addresses.get(0));
    return addresses.stream()
        .map(
            address ->
                uri(
                    requireNonNullElse(first.group("scheme"), scheme()),
                    requireNonNullElse(first.group("user"), username),
                    requireNonNullElse(first.group("password"), password),
                    parse(address).group("node"),
                    requireNonNullElse(first.group("vhost"), virtualHost)))
        .toList();
  }

  /** Boot's rule: the first address's scheme decides, and without one the ssl properties do. */
  boolean usesTls() {
    return isTls(uris().get(0));
  }

  static boolean isTls(String uri) {
    return uri.strip().toLowerCase(Locale.ROOT).startsWith("amqps:");
  }

  /** Null where the JVM's keys and trust apply, or no node uses TLS. */
  @Nullable SslBundle bundle(List<String> uris, Supplier<SslBundles> bundles) {
    if (!ssl.bundle().isEmpty()) {
      return bundles.get().getBundle(ssl.bundle());
    }
    if ((ssl.keyStore() == null && ssl.trustStore() == null)
        || uris.stream().noneMatch(RabbitSettings::isTls)) {
      return null;
    }
    JksSslStoreBundle stores =
        new JksSslStoreBundle(
            store(ssl.keyStoreType(), ssl.keyStore(), ssl.keyStorePassword()),
            store(ssl.trustStoreType(), ssl.trustStore(), ssl.trustStorePassword()));
    SslBundleKey key =
        ssl.keyStorePassword() == null
            ? SslBundleKey.NONE
            : SslBundleKey.of(ssl.keyStorePassword());
    return SslBundle.of(stores, key);
  }

  /** Leaves out the password, which an address may hold too. */
  @Override
  public String toString() {
    return "RabbitSettings";
  }

  private static @Nullable JksSslStoreDetails store(
      String type, @Nullable String location, @Nullable String password) {
    if (location == null) {
      return null;
    }
    // Spring AMQP takes a bare name from the class path, and Boot's stores take it from the file
    // system.
    boolean isOnClassPath = !location.contains(":") && !new File(location).exists();
    return new JksSslStoreDetails(
        type, null, isOnClassPath ? "classpath:" + location : location, password);
  }

  private String scheme() {
    return ssl.enabled() || !ssl.bundle().isEmpty() ? "amqps" : "amqp";
  }

  private static Matcher parse(String address) {
    Matcher parts = ADDRESS.matcher(address.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "spring.rabbitmq.addresses has an entry that is not of the form"
              + " [amqp[s]://][user:password@]host[:port][/vhost]");
    }
    return parts;
  }

  static String node(String host, @Nullable Integer port) {
    String name = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    return port == null ? name : name + ":" + port;
  }

  static String uri(String scheme, String user, String password, String node, String vhost) {
    return scheme
        + "://"
        + escape(user)
        + ":"
        + escape(password)
        + "@"
        + node
        + "/"
        + escape(vhost);
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
