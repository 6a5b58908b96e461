package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.client.Invocation;
import dev.podrpc.internal.client.RawRequest;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.rules.Defaults;
import dev.podrpc.internal.wire.Data;
import dev.podrpc.internal.wire.WireFormat;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A request for {@link RpcRuntime#sendRequest(RpcRequest)}, for a queue or a route that is known
 * only at run time. It is immutable.
 */
public final class RpcRequest {
  private final String queue;
  private final String method;
  private final String uri;
  private final @Nullable Function<WireFormat, Data> data;
  private final Duration timeout;
  private final @Nullable Duration delay;

  private RpcRequest(
      String queue,
      String method,
      String uri,
      @Nullable Function<WireFormat, Data> data,
      Duration timeout,
      @Nullable Duration delay) {
    this.queue = queue;
    this.method = method;
    this.uri = uri;
    this.data = data;
    this.timeout = timeout;
    this.delay = delay;
  }

  /**
   * A request with no body and a timeout of 3 seconds. The URI is sent as it is, so escape it.
   *
   * @throws IllegalArgumentException if the queue's name is bad, or the verb or the URI is blank
   */
  public static RpcRequest of(String queue, String method, String uri) {
    Require.that(!method.isBlank() && !uri.isBlank(), "a request needs a verb and a URI");
    return new RpcRequest(
        QueueNames.check("queue", queue),
        method,
        uri,
        null,
        Duration.ofMillis(Defaults.TIMEOUT_MILLIS),
        null);
  }

  /** The same request, with a body that the runtime's JSON mapper writes. */
  public RpcRequest withBody(@Nullable Object body) {
    return new RpcRequest(
        queue, method, uri, format -> json -> json.writePOJO(body), timeout, delay);
  }

  /** The same request, with a body that is JSON text already. */
  public RpcRequest withJson(String json) {
    requireNonNull(json);
    return new RpcRequest(queue, method, uri, format -> format.verbatim(json), timeout, delay);
  }

  /** The same request, with this timeout. */
  public RpcRequest withTimeout(Duration timeout) {
    return new RpcRequest(queue, method, uri, data, Require.timeout(timeout), delay);
  }

  /**
   * The same request, to fall due after a delay of at most 7 days. It gets no reply: its response
   * is a 202 with no data, once the broker has stored it. It does not run early. If its queue is a
   * shared one that exists now, it survives a crash of the broker as a generated client's delayed
   * request does.
   */
  public RpcRequest after(Duration delay) {
    return new RpcRequest(queue, method, uri, data, timeout, Require.delay(delay));
  }

  Invocation<RpcResponse> invocation() {
    return new RawRequest(queue, method, uri, data, timeout, this)
        .forAnyReply(
            delay,
            reply ->
                new RpcResponse(
                    reply.statusCode(), reply.dataType(), Objects.toString(reply.data(), "")));
  }
}
