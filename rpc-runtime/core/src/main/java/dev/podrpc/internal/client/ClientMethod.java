package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.ThreadLocals;
import dev.podrpc.internal.contract.KeyKind;
import dev.podrpc.internal.contract.KeyRoute;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.contract.MethodRules;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.flow.ItemSource;
import dev.podrpc.internal.telemetry.Trace;
import dev.podrpc.internal.telemetry.TypicalDuration;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Slice;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One method of a contract, as one runtime calls it. It turns arguments into an {@link Invocation},
 * and throws {@link IllegalArgumentException} for those that cannot be sent.
 */
public final class ClientMethod {
  /** Nobody waits for a forwarded request, so it can wait for a key that is between pods. */
  private static final Duration FORWARDING_TIMEOUT = Duration.ofSeconds(30);

  private final MethodDescriptor descriptor;
  private final MethodCodec codec;
  private final QueueNames queues;
  private final Address.Kind kind;
  private final RemoteMethod method;
  private final @Nullable String refusal;
  private final ClientMetrics metrics;

  /** {@code refusal} says why no call may be sent, unless it is null. */
  ClientMethod(
      MethodDescriptor descriptor,
      MethodCodec codec,
      @Nullable String refusal,
      ClientOptions options,
      ClientMetrics metrics) {
    this.descriptor = descriptor;
    this.codec = codec;
    this.refusal = refusal;
    this.metrics = metrics;
    queues = descriptor.contract().queues().withPrefix(options.queuePrefix());
    kind =
        descriptor.contract().isEvents()
            ? Address.Kind.EXCHANGE
            : descriptor.perPod() ? Address.Kind.POD : Address.Kind.SHARED;
    MethodRules rules = options.methods().of(descriptor);
    method =
        new RemoteMethod(
            descriptor.name(),
            Purpose.CALL,
            descriptor.idempotent(),
            Objects.requireNonNullElse(rules.timeout(), descriptor.timeout()),
            rules,
            descriptor.maxStale(),
            codec.valueMask(),
            descriptor.contract().encoding(),
            new TypicalDuration());
  }

  /** A call that waits for one result. */
  public <R extends @Nullable Object> Invocation<R> forResult(
      @Nullable Object[] arguments,
      @Nullable Duration timeout,
      Function<RuntimeException, CompletionStage<? extends R>> fallback) {
    Function<Reply, R> reader = reply -> this.<R>read(reply.data());
    return invocation(
        arguments,
        InputSource.of(descriptor, arguments),
        new Invocation.Timing(timeout, null),
        descriptor.takesStream() ? ResultReader.ofUpload(reader) : ResultReader.ofResult(reader),
        counted(fallback));
  }

  /** A call that reads a stream. */
  public <T extends @Nullable Object> Invocation<ItemSource<T>> forItems(
      @Nullable Object[] arguments,
      InputSource source,
      @Nullable Duration timeout,
      Function<RuntimeException, ItemSource<T>> fallback) {
    return invocation(
        arguments,
        source,
        new Invocation.Timing(timeout, null),
        ResultReader.ofStream(
            this::<T>read, descriptor.mayStartSilent() || descriptor.takesStream()),
        counted(fallback.andThen(CompletableFuture::completedFuture)));
  }

  /** A request or an event that the broker stores, which has no result and no fallback. */
  public Invocation<@Nullable Object> forDelay(
      @Nullable Object[] arguments, @Nullable Duration timeout, Duration delay) {
    return invocation(
        arguments,
        InputSource.NONE,
        new Invocation.Timing(timeout, delay),
        ResultReader.<@Nullable Object>ofResult(reply -> null),
        null);
  }

  /** A one-way request that another caller has encoded. */
  Invocation<?> forwarding(String key, byte[] request) {
    return new Invocation<>(
        method,
        Invocation.Destination.of(
            new KeyRoute(queues, key, requireNonNull(descriptor.key()).kind()), null),
        new Invocation.Timing(FORWARDING_TIMEOUT, Duration.ZERO),
        null,
        (format, serviceName, requestId) -> request,
        null,
        ResultReader.<@Nullable Object>ofResult(reply -> null),
        null);
  }

  private Invocation.Destination destination(
      @Nullable Object[] arguments, @Nullable Duration delay) {
    MethodDescriptor.Key key = descriptor.key();
    String breakerKey = codec.breakerKey(arguments);
    if (key == null) {
      return new Invocation.Destination(
          new Address(codec.queue(queues, arguments), kind), breakerKey);
    }
    if (delay != null && !delay.isZero() && key.kind() != KeyKind.POOL_OR_ANY) {
      throw new IllegalArgumentException(
          "a call that is routed by a key cannot be delayed, since another pod may have the key by then."
              + " Delay a method of the shared queue, and make this call in its handler");
    }
    return Invocation.Destination.of(
        new KeyRoute(queues, key.in(arguments), key.kind()), breakerKey);
  }

  private <R extends @Nullable Object> Invocation<R> invocation(
      @Nullable Object[] arguments,
      InputSource source,
      Invocation.Timing timing,
      ResultReader<R> result,
      Invocation.@Nullable Fallback<R> fallback) {
    try {
      if (refusal != null) {
        throw new IllegalArgumentException(refusal);
      }
      return new Invocation<>(
          method,
          destination(arguments, timing.delay()),
          timing,
          Collections.unmodifiableList(Arrays.asList(arguments)),
          (format, serviceName, requestId) ->
              kind == Address.Kind.EXCHANGE
                  ? format.event(descriptor.eventType(), serviceName, codec.data(arguments))
                  : format.request(
                      descriptor.route().verb(),
                      codec.uri(arguments),
                      serviceName,
                      requestId,
                      codec.data(arguments)),
          descriptor.takesStream() ? input(source) : null,
          result,
          fallback);
    } catch (IllegalArgumentException e) {
      source.close();
      throw Invocation.badArgument(descriptor.name(), e);
    }
  }

  private Invocation.Input input(InputSource source) {
    if (source.isMissing()) {
      throw new IllegalArgumentException("its stream is null");
    }
    CallContext context = CallContext.current().forNewCall();
    Executor threadLocals = ThreadLocals.capture();
    Trace trace = metrics.currentTrace();
    return new Invocation.Input(
        source,
        (format, item) -> codec.inputData(item),
        task -> threadLocals.execute(() -> context.run(() -> trace.run(task))));
  }

  private <R extends @Nullable Object> Invocation.Fallback<R> counted(
      Function<RuntimeException, ? extends CompletionStage<? extends R>> fallback) {
    return (exception, failure) -> {
      CompletionStage<? extends R> answer = fallback.apply(exception);
      metrics.fellBack(method.name(), "custom");
      return answer;
    };
  }

  // The codec was made from the type that T stands for.
  @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
  private <T extends @Nullable Object> T read(@Nullable Slice data) {
    return (T) codec.readResult(data);
  }
}
