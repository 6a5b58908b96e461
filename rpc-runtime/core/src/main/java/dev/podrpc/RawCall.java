package dev.podrpc;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.Reply;
import java.util.Objects;

/** A request that no contract describes, whose reply is handed over whatever its status. */
final class RawCall extends Call<RpcResponse> {
  private static final Name RAW = new Name("RpcRuntime", "sendRequest");
  private static final Name HEALTH = new Name("RpcRuntime", "watchHealth");

  private final RpcRequest request;

  RawCall(RpcRequest request, Purpose purpose) {
    super(
        purpose == Purpose.HEALTH ? HEALTH : RAW,
        request.queue,
        purpose,
        request.timeout,
        request.delay);
    this.request = request;
  }

  @Override
  byte[] encode(Envelopes envelopes, String publisher, String requestId) {
    return envelopes.request(
        request.method,
        request.uri,
        publisher,
        requestId,
        request.data == null ? null : request.data.apply(envelopes));
  }

  @Override
  RpcResponse decode(Reply reply) {
    return new RpcResponse(
        reply.statusCode(), reply.dataType(), Objects.toString(reply.data(), ""));
  }
}
