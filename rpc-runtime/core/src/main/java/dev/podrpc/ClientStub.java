package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.generated.Operation;
import dev.podrpc.generated.Stub;
import dev.podrpc.internal.client.BuiltInCalls;
import dev.podrpc.internal.client.Client;
import dev.podrpc.internal.client.ClientMethod;
import dev.podrpc.internal.client.InputSource;
import dev.podrpc.internal.client.Invocation;
import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.flow.ItemSource;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes the calls of a generated client to the engine. */
record ClientStub(
    Client client,
    ContractDescriptor contract,
    @Nullable Duration timeout,
    @Nullable Duration delay)
    implements Stub<RpcException> {
  @Override
  public <R extends @Nullable Object> R call(
      Operation<R> operation, Function<RpcException, R> fallback, @Nullable Object... arguments) {
    return client
        .caller()
        .call(
            method(operation)
                .<R>forResult(
                    arguments,
                    timeout,
                    failure ->
                        CompletableFuture.completedFuture(fallback.apply((RpcException) failure))));
  }

  @Override
  public void callVoid(
      Operation<?> operation, Consumer<RpcException> fallback, @Nullable Object... arguments) {
    Function<RuntimeException, CompletionStage<? extends @Nullable Object>> answer =
        failure -> {
          fallback.accept((RpcException) failure);
          return CompletableFuture.completedFuture(null);
        };
    client.caller().call(method(operation).forResult(arguments, timeout, answer));
  }

  @Override
  public <R extends @Nullable Object> CompletableFuture<R> callAsync(
      Operation<R> operation,
      Function<RpcException, ? extends CompletionStage<? extends R>> fallback,
      @Nullable Object... arguments) {
    try {
      return client
          .caller()
          .callAsync(
              method(operation)
                  .<R>forResult(
                      arguments,
                      timeout,
                      failure ->
                          requireNonNull(
                              fallback.apply((RpcException) failure), "the fallback's future")));
    } catch (Throwable thrown) { // A bad argument, or anything that the user's serializers throw.
      return CompletableFuture.failedFuture(thrown);
    }
  }

  @Override
  public <R extends @Nullable Object> Stream<R> callStream(
      Operation<R> operation,
      Function<RpcException, ? extends Stream<? extends R>> fallback,
      @Nullable Object... arguments) {
    return client.caller().stream(
        method(operation)
            .<R>forItems(
                arguments,
                InputSource.of(operation.descriptor(), arguments),
                timeout,
                failure ->
                    ItemSource.<R>of(
                        requireNonNull(
                            fallback.apply((RpcException) failure), "the fallback's stream"))));
  }

  @Override
  public <R extends @Nullable Object> Flow.Publisher<R> callPublisher(
      Operation<R> operation,
      Function<RpcException, ? extends Flow.Publisher<? extends R>> fallback,
      @Nullable Object... arguments) {
    Function<RuntimeException, ItemSource<R>> answer =
        failure ->
            ItemSource.<R>of(
                requireNonNull(fallback.apply((RpcException) failure), "the fallback's stream"));
    InputSource source = InputSource.of(operation.descriptor(), arguments);
    return client
        .caller()
        .publisher(() -> method(operation).forItems(arguments, source, timeout, answer), source);
  }

  @Override
  public void send(Operation<?> operation, @Nullable Object... arguments) {
    client.caller().call(method(operation).forDelay(arguments, timeout, requireNonNull(delay)));
  }

  @Override
  public void publish(Operation<?> operation, @Nullable Object... arguments) {
    client.caller().call(method(operation).forDelay(arguments, timeout, Duration.ZERO));
  }

  @Override
  @SuppressWarnings("unchecked") // The result is always null.
  public <R extends @Nullable Object> CompletableFuture<R> publishAsync(
      Operation<R> operation, @Nullable Object... arguments) {
    try {
      return client
          .caller()
          .callAsync((Invocation<R>) method(operation).forDelay(arguments, timeout, Duration.ZERO));
    } catch (Throwable thrown) { // A bad argument.
      return CompletableFuture.failedFuture(thrown);
    }
  }

  @Override
  public void ping(String hostId) {
    client.caller().call(BuiltInCalls.ping(contract, hostId, timeout, client));
  }

  @Override
  public Stub<RpcException> withTimeout(Duration timeout) {
    return new ClientStub(client, contract, Require.timeout(timeout), delay);
  }

  @Override
  public Stub<RpcException> after(Duration delay) {
    return new ClientStub(client, contract, timeout, Require.delay(delay));
  }

  private ClientMethod method(Operation<?> operation) {
    return client.method(operation.descriptor());
  }
}
