package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.wire.Data;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.Reply;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request that no contract describes. Its reply is returned whatever its status. */
public final class RawCallSpec extends CallSpec<Reply> {
  private static final MethodName NAME = new MethodName("RpcRuntime", "sendRequest");

  private final String verb;
  private final String uri;
  private final @Nullable Function<Envelopes, Data> data;

  public RawCallSpec(
      String queue,
      String verb,
      String uri,
      @Nullable Function<Envelopes, Data> data,
      Duration timeout,
      @Nullable Duration delay) {
    super(NAME, queue, Purpose.CALL, timeout, delay);
    this.verb = verb;
    this.uri = uri;
    this.data = data;
  }

  @Override
  byte[] encode(Envelopes envelopes, String serviceName, String requestId) {
    return envelopes.request(
        verb, uri, serviceName, requestId, data == null ? null : data.apply(envelopes));
  }

  @Override
  Reply decode(Reply reply) {
    return reply;
  }
}
