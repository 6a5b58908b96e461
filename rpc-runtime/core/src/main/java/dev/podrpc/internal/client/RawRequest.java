package dev.podrpc.internal.client;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.KeyRoute;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.flow.ItemSource;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.wire.Data;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.WireFormat;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request that no contract describes.
 *
 * @param source the user's own description of it, which interceptors are shown
 * @param key chooses the queue in place of {@code queue}, unless it is null
 */
public record RawRequest(
    String queue,
    String verb,
    String uri,
    @Nullable Function<WireFormat, Data> data,
    Duration timeout,
    Object source,
    @Nullable KeyRoute key) {
  private static final MethodName SEND = new MethodName("RpcRuntime", "sendRequest");
  private static final MethodName CALL = new MethodName("podrpc", "call");
  private static final MethodName PUBLISH = new MethodName("podrpc", "publish");

  public RawRequest(
      String queue,
      String verb,
      String uri,
      @Nullable Function<WireFormat, Data> data,
      Duration timeout,
      Object source) {
    this(queue, verb, uri, data, timeout, source, null);
  }

  public RawRequest routedBy(KeyRoute route) {
    return new RawRequest(queue, verb, uri, data, timeout, source, route);
  }

  /**
   * Its result is the reply, whatever the status. For {@code delay}, see {@link Invocation.Timing}.
   */
  public <R> Invocation<R> forAnyReply(@Nullable Duration delay, Function<Reply, R> reader) {
    return invocation(SEND, Encoding.JSON, delay, null, ResultReader.ofAnyReply(reader));
  }

  /**
   * Its result is the items of a stream, or else the one result, as JSON text. Unless {@code items}
   * is null, the call sends them, and each is JSON text too.
   */
  public Invocation<ItemSource<String>> forItems(
      Encoding encoding, @Nullable Stream<String> items) {

    Invocation.Input input =
        items == null
            ? null
            : new Invocation.Input(
                new InputSource(items),
                (format, item) -> format.verbatim(String.valueOf(item)),
                Runnable::run);
    return invocation(CALL, encoding, null, input, ResultReader.ofAnyItems(items != null));
  }

  /** An event, whose exchange is {@code queue} and whose type is {@code uri}. */
  public Invocation<Boolean> forEvent() {
    return new Invocation<>(
        RemoteMethod.undeclared(PUBLISH, Purpose.CALL, false, timeout),
        new Invocation.Destination(new Address(queue, Address.Kind.EXCHANGE), null),
        new Invocation.Timing(null, Duration.ZERO),
        List.of(source),
        (format, serviceName, requestId) ->
            format.event(uri, serviceName, data == null ? null : data.apply(format)),
        null,
        ResultReader.ofResult(reply -> true),
        null);
  }

  private <R> Invocation<R> invocation(
      MethodName name,
      Encoding encoding,
      @Nullable Duration delay,
      Invocation.@Nullable Input input,
      ResultReader<R> result) {
    return new Invocation<>(
        RemoteMethod.undeclared(name, Purpose.CALL, false, timeout, encoding),
        key != null
            ? Invocation.Destination.of(key, null)
            : new Invocation.Destination(new Address(queue, Address.Kind.UNKNOWN), null),
        new Invocation.Timing(null, delay),
        List.of(source),
        (format, serviceName, requestId) ->
            format.request(
                verb, uri, serviceName, requestId, data == null ? null : data.apply(format)),
        input,
        result,
        null);
  }
}
