package dev.podrpc.tools;

import dev.podrpc.internal.client.RawRequest;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.wire.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "publish", description = "Publishes an event, and waits for the broker's confirm.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PublishCommand implements Runnable {
  @Mixin BrokerOptions broker;
  @Mixin HeaderOptions headers;

  @Parameters(index = "0", paramLabel = "EXCHANGE", description = "The contract's exchange.")
  String exchange;

  @Parameters(index = "1", paramLabel = "TYPE", description = "The event's type.")
  String type;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "JSON",
      description = "The event's data, or @FILE, or - for standard input.")
  @Nullable String json;

  @Option(
      names = "--publisher",
      paramLabel = "NAME",
      description = "The service that the event says it is from. The default is podrpc-tools.")
  String publisher = BrokerOptions.NAME;

  @Override
  public void run() {
    if (type.isBlank()) {
      throw new IllegalArgumentException("the event's type is empty");
    }
    String data = json == null ? null : JsonText.ofArgument(json, "the data");
    RawRequest event =
        new RawRequest(
            QueueNames.check("exchange", exchange),
            Route.EVENT,
            type,
            data == null ? null : envelopes -> envelopes.verbatim(data),
            broker.timeout(),
            this);
    headers
        .context()
        .run(() -> broker.withCaller(publisher, caller -> caller.call(event.forEvent())));
  }
}
