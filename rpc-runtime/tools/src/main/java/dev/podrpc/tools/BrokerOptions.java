package dev.podrpc.tools;

import dev.podrpc.RpcRuntime;
import dev.podrpc.internal.client.InterceptingCaller;
import dev.podrpc.internal.wire.Text;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that talk to a broker. */
final class BrokerOptions {
  static final String NAME = "podrpc-tools";

  @Option(
      names = "--uri",
      paramLabel = "URI",
      description = "The broker. The default is the variable AMQP_URI.")
  @Nullable String uri = System.getenv("AMQP_URI");

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait, as in 500ms, 10s or 2m. The default is 3s.")
  String timeout = "3s";

  Duration timeout() {
    Matcher parts = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?)(ms|s|m|)").matcher(timeout.strip());
    long millis =
        !parts.matches()
            ? 0
            : (long)
                (Double.parseDouble(parts.group(1))
                    * switch (parts.group(2)) {
                      case "ms" -> 1;
                      case "m" -> 60_000;
                      default -> 1000;
                    });
    if (millis < 1 || millis > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "--timeout takes a positive time, such as 500ms, 10s or 2m, not " + Text.quote(timeout));
    }
    return Duration.ofMillis(millis);
  }

  /**
   * Runs something with the caller of a new runtime, whose requests pass through its breakers like
   * any others.
   */
  void withCaller(Consumer<InterceptingCaller> action) {
    withCaller(NAME, action);
  }

  void withCaller(String serviceName, Consumer<InterceptingCaller> action) {
    try (RpcRuntime runtime =
        RpcRuntime.builder(serviceName).uri(uri()).closeTimeout(Duration.ofSeconds(2)).build()) {
      action.accept(runtime.caller());
    }
  }

  String uri() {
    if (uri == null || uri.isBlank()) {
      throw new IllegalArgumentException("no broker is named: give --uri, or set AMQP_URI");
    }
    return uri;
  }
}
