package dev.podrpc.tools;

import dev.podrpc.RpcContext;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The headers of a call or an event. */
final class HeaderOptions {
  @Option(
      names = {"-H", "--header"},
      paramLabel = "NAME=VALUE",
      description = "Adds a header.")
  List<String> headers = new ArrayList<>();

  RpcContext context() {
    RpcContext context = RpcContext.current();
    for (String header : headers) {
      String[] parts = header.split("=|: ?", 2);
      if (parts.length < 2) {
        throw new IllegalArgumentException("--header takes NAME=VALUE");
      }
      context = context.withHeader(parts[0], parts[1]);
    }
    return context;
  }
}
