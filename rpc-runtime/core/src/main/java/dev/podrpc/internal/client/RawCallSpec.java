package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.wire.Data;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.Reply;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request that no contract describes. Its reply is returned whatever its status. */
public final class RawCallSpec<R> extends CallSpec<R> {
  private static final MethodName NAME = new MethodName("RpcRuntime", "sendRequest");

  /**
   * What to send. {@code source} is the user's own description of it, which interceptors are shown.
   */
  public record Content(
      String queue,
      String verb,
      String uri,
      @Nullable Function<Envelopes, Data> data,
      Object source) {
    byte[] encode(Envelopes envelopes, String serviceName, String requestId) {
      return envelopes.request(
          verb, uri, serviceName, requestId, data == null ? null : data.apply(envelopes));
    }
  }

  private final Content content;
  private final Function<Reply, R> reader;

  public RawCallSpec(
      Content content, Duration timeout, @Nullable Duration delay, Function<Reply, R> reader) {
    super(NAME, content.queue(), Purpose.CALL, timeout, delay);
    this.content = content;
    this.reader = reader;
  }

  @Override
  byte[] encode(Envelopes envelopes, String serviceName, String requestId) {
    return content.encode(envelopes, serviceName, requestId);
  }

  @Override
  List<@Nullable Object> arguments() {
    return List.of(content.source());
  }

  @Override
  R decode(Reply reply) {
    return reader.apply(reply);
  }
}
