package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.KeyRoute;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.wire.Data;
import dev.podrpc.internal.wire.WireFormat;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What to call: where the request goes, what it says, and how its result is read. */
public final class Invocation<R extends @Nullable Object> {
  /** Encodes a request, or throws {@link IllegalArgumentException} for what cannot be sent. */
  interface RequestWriter {
    byte[] write(WireFormat format, String serviceName, String requestId);
  }

  /** Answers in the target's place. It declines by throwing the exception that it was given. */
  public interface Fallback<R extends @Nullable Object> {
    CompletionStage<? extends R> answer(RuntimeException exception, Failure failure);
  }

  /**
   * Where a call goes.
   *
   * @param breakerKey null if it uses its queue's breaker
   * @param key null unless a key chooses the pod. {@link RoutingStep} then chooses each address.
   */
  record Destination(Address address, @Nullable String breakerKey, @Nullable KeyRoute key) {
    Destination(Address address, @Nullable String breakerKey) {
      this(address, breakerKey, null);
    }

    static Destination of(KeyRoute key, @Nullable String breakerKey) {
      return new Destination(
          new Address(key.queues().shared(), Address.Kind.SHARED), breakerKey, key);
    }

    Destination at(Address chosen, @Nullable String chosenBreakerKey) {
      return new Destination(chosen, chosenBreakerKey, key);
    }

    /** Whether a missing queue only means that the key is elsewhere, and so is no failure. */
    boolean mayBeMissing() {
      return key != null && address.kind() != Address.Kind.SHARED;
    }
  }

  /**
   * The stream that a call sends.
   *
   * @param encoder gives what writes an item
   * @param inContext runs a task in the context and the trace in which the call was made
   */
  record Input(
      InputSource source,
      BiFunction<WireFormat, @Nullable Object, Data> encoder,
      Executor inContext) {}

  /**
   * What a caller can choose for one call.
   *
   * @param timeout replaces the method's own, unless it is null
   * @param delay how long the broker holds a request that gets no reply, or null if it gets one
   */
  public record Timing(@Nullable Duration timeout, @Nullable Duration delay) {
    public static final Timing USUAL = new Timing(null, null);
  }

  final RemoteMethod method;
  final Destination to;
  final Duration timeout;
  final @Nullable Duration delay;

  /** What interceptors are shown. It is null for the runtime's own requests, which skip them. */
  final @Nullable List<@Nullable Object> arguments;

  final RequestWriter request;
  final @Nullable Input input;
  final ResultReader<R> result;
  final @Nullable Fallback<R> fallback;

  Invocation(
      RemoteMethod method,
      Destination to,
      Timing timing,
      @Nullable List<@Nullable Object> arguments,
      RequestWriter request,
      @Nullable Input input,
      ResultReader<R> result,
      @Nullable Fallback<R> fallback) {
    this.method = method;
    this.to = to;
    this.timeout = Objects.requireNonNullElse(timing.timeout(), method.timeout());
    this.delay = timing.delay();
    this.arguments = arguments;
    this.request = request;
    this.input = input;
    this.result = result;
    this.fallback = fallback;
  }

  InputSource source() {
    return input == null ? InputSource.NONE : input.source();
  }

  IllegalArgumentException badItem(String why, @Nullable Throwable cause) {
    return new IllegalArgumentException(
        method.name().full() + ": an item cannot be sent, so the call is cancelled: " + why, cause);
  }

  Purpose purpose() {
    return delay == null ? method.purpose() : Purpose.DELAYED;
  }

  /** Adds the method's name to the error for an argument that cannot be sent. */
  static IllegalArgumentException badArgument(MethodName name, IllegalArgumentException cause) {
    return new IllegalArgumentException(
        name.full() + ": " + cause.getMessage() + "; nothing was sent", cause);
  }

  @Override
  public String toString() {
    return method.name().full() + " on " + to.address().queue();
  }
}
