package dev.podrpc.quarkus;

import dev.podrpc.RpcRuntime;
import dev.podrpc.internal.hosting.RuntimeSettings;
import java.time.Duration;
import java.util.List;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/** All that the application's configuration says about podrpc. */
record Options(
    String serviceName,
    RpcRuntime.Builder builder,
    boolean serves,
    List<String> excludedContracts,
    @Nullable Duration gracePeriod) {
  /** Throws if a property is bad or unknown. */
  static Options in(Config config) {
    ConfigSettings given = new ConfigSettings(config);
    String name =
        given
            .get("service-name", String.class)
            .orElseGet(() -> config.getValue("quarkus.application.name", String.class));
    RpcRuntime.Builder builder = RpcRuntime.builder(name);
    List<String> uris = given.list("uri", String.class).orElse(List.of());
    RuntimeSettings.apply(given, builder.uri(uris.toArray(String[]::new)));
    Options options =
        new Options(
            name,
            builder,
            given.get("server.enabled", Boolean.class).orElse(true),
            given.list("server.excluded-contracts", String.class).orElse(List.of()),
            given.get("server.grace-period", Duration.class).orElse(null));
    given.refuseUnread();
    if (uris.isEmpty()) {
      throw new IllegalArgumentException("podrpc.uri must be set");
    }
    return options;
  }
}
