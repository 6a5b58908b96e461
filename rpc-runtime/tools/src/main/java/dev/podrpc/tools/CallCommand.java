package dev.podrpc.tools;

import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.client.InterceptingCaller;
import dev.podrpc.internal.client.RawRequest;
import dev.podrpc.internal.contract.KeyRoute;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Text;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "call",
    description =
        "Makes a call, and prints the reply's data, or each item of its stream. An error reply exits with 1.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CallCommand implements Runnable {
  @Spec CommandSpec spec;
  @Mixin BrokerOptions broker;
  @Mixin RoutingOptions routing;
  @Mixin HeaderOptions headers;

  @Parameters(
      index = "0",
      paramLabel = "QUEUE",
      description = "The queue. With --pod, it may hold {host}.")
  String queue;

  @Parameters(index = "1", paramLabel = "VERB", description = "GET, POST, PUT, PATCH or DELETE.")
  String verb;

  @Parameters(index = "2", paramLabel = "URI", description = "The path and the query, escaped.")
  String uri;

  @Parameters(
      index = "3",
      arity = "0..1",
      paramLabel = "JSON",
      description = "The body, or @FILE, or - for standard input.")
  @Nullable String json;

  @Option(
      names = "--items",
      description = "Sends standard input as the method's stream, with one JSON value to a line.")
  boolean sendsItems;

  @Option(
      names = "--cbor",
      description = "Sends CBOR. What you give and what is printed are still JSON.")
  boolean cbor;

  @Override
  public void run() {
    if (!verb.matches("(?i)GET|POST|PUT|PATCH|DELETE") || !uri.startsWith("/")) {
      throw new IllegalArgumentException(
          "a call takes a verb and a path, as in GET /v1/calls, not "
              + Text.quote(verb + " " + uri));
    }
    if (sendsItems && "-".equals(json)) {
      throw new IllegalArgumentException(
          "--items takes standard input, so give the body as JSON text or as @FILE");
    }
    routing.check(queue);
    String body = json == null ? null : JsonText.ofArgument(json, "the body");
    RawRequest request =
        new RawRequest(
            routing.target(queue),
            verb.toUpperCase(Locale.ROOT),
            uri,
            body == null ? null : envelopes -> envelopes.verbatim(body),
            broker.timeout(),
            this);
    KeyRoute route = routing.keyRoute(queue);
    RawRequest call = route == null ? request : request.routedBy(route);
    headers.context().run(() -> broker.withCaller(caller -> printResults(caller, call)));
  }

  private void printResults(InterceptingCaller caller, RawRequest call) {
    PrintWriter out = spec.commandLine().getOut();
    try (Stream<String> results =
        caller.stream(
            call.forItems(
                cbor ? Encoding.CBOR : Encoding.JSON,
                sendsItems ? InputLines.of(System.in) : null))) {
      // It stops when nobody reads the output any more, as with "| head".
      for (Iterator<String> each = results.iterator(); !out.checkError() && each.hasNext(); ) {
        out.println(JsonText.compact(each.next().getBytes(StandardCharsets.UTF_8), "the reply"));
      }
    } catch (RpcStatusException e) {
      throw new IllegalStateException(explain(e), e);
    } catch (TargetUnavailableException | RpcTimeoutException e) {
      // A pod goes by the argument, and turns away a call whose --key is another.
      String hint = routing.key == null ? "" : " (--key and the request must hold the same key)";
      throw new IllegalStateException(e.getMessage() + hint, e);
    }
  }

  private String explain(RpcStatusException error) {
    if (routing.isShared() && error.reason().equals("ROUTE_NOT_FOUND")) {
      return error.getMessage() + " (a per-pod method needs --pod or --key)";
    }
    if (error.reason().equals(ErrorReason.STREAM_NOT_ACCEPTED.name())) {
      return error.getMessage() + (sendsItems ? " (leave out --items)" : " (add --items)");
    }
    boolean dataSaysMore = !error.details().isEmpty() || error.reason().isEmpty();
    return error.getMessage() + (dataSaysMore ? " " + error.data() : "");
  }
}
