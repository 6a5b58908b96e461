package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.generated.Operation;
import dev.podrpc.generated.Stub;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Service;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a generated client calls: it makes a {@link Call}, sends it, and falls back if it may. */
final class ClientStub implements Stub<RpcException> {
  private final RpcRuntime runtime;
  private final Parts parts;
  private final Service service;
  private final @Nullable Duration timeout;
  private final @Nullable Duration delay;

  ClientStub(
      RpcRuntime runtime,
      Parts parts,
      Service service,
      @Nullable Duration timeout,
      @Nullable Duration delay) {
    this.runtime = runtime;
    this.parts = parts;
    this.service = service;
    this.timeout = timeout;
    this.delay = delay;
  }

  @Override
  public <R extends @Nullable Object> R call(
      Operation<R> operation, Function<RpcException, R> fallback, @Nullable Object... arguments) {
    MethodCall<R> call = describe(operation, arguments, null);
    Result<R> result = runtime.sendRequest(call).await();
    RpcException failure = result.failure();
    return failure == null ? result.get() : recover(call, failure, value -> value, fallback);
  }

  @Override
  public void callVoid(
      Operation<?> operation, Consumer<RpcException> fallback, @Nullable Object... arguments) {
    MethodCall<@Nullable Object> call = describe(operation, arguments, null);
    RpcException failure = runtime.sendRequest(call).await().failure();
    if (failure != null) {
      recover(
          call,
          failure,
          value -> true,
          cause -> {
            fallback.accept(cause);
            return true;
          });
    }
  }

  @Override
  public <R extends @Nullable Object> CompletableFuture<R> callAsync(
      Operation<R> operation,
      Function<RpcException, ? extends CompletionStage<? extends R>> fallback,
      @Nullable Object... arguments) {
    try {
      MethodCall<R> call = describe(operation, arguments, null);
      return runtime
          .sendRequest(call)
          .future(
              failure ->
                  this.<R, CompletionStage<? extends R>>recover(
                      call, failure, CompletableFuture::completedFuture, fallback));
    } catch (IllegalArgumentException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  @Override
  public void send(Operation<?> operation, @Nullable Object... arguments) {
    runtime.sendRequest(describe(operation, arguments, requireNonNull(delay))).await().get();
  }

  @Override
  public void ping(String hostId) {
    Call.Name name = new Call.Name(service.name(), "ping");
    String queue;
    try {
      queue = service.queues().pod(hostId);
    } catch (IllegalArgumentException e) {
      throw Call.badArgument(name, e);
    }
    runtime
        .sendRequest(
            new PingCall(name, queue, hostId, timeout != null ? timeout : PingCall.TIMEOUT))
        .await()
        .get();
  }

  @Override
  public Stub<RpcException> withTimeout(Duration timeout) {
    return new ClientStub(runtime, parts, service, Require.timeout(timeout), delay);
  }

  @Override
  public Stub<RpcException> after(Duration delay) {
    return new ClientStub(runtime, parts, service, timeout, Require.delay(delay));
  }

  private <R extends @Nullable Object> MethodCall<R> describe(
      Operation<?> operation, @Nullable Object[] arguments, @Nullable Duration delay) {
    MethodCall.Endpoint endpoint = parts.endpoint(operation);
    try {
      return new MethodCall<>(endpoint, arguments, timeout, delay, parts);
    } catch (IllegalArgumentException e) {
      throw Call.badArgument(endpoint.name(), e);
    }
  }

  /**
   * Tries stale data and then the user's fallback, which declines by throwing the failure again.
   */
  private <R extends @Nullable Object, T extends @Nullable Object> T recover(
      MethodCall<R> call,
      RpcException failure,
      Function<R, T> fromStale,
      Function<RpcException, ? extends T> fallback) {
    if (!failure.allowsFallback()) {
      throw failure;
    }
    Reply stale = call.staleReply();
    if (stale != null) {
      parts.telemetry.fellBack(call.name, "stale");
      return fromStale.apply(call.read(stale));
    }
    T answer = fallback.apply(failure);
    parts.telemetry.fellBack(call.name, "custom");
    return answer;
  }
}
