package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.generated.Operation;
import dev.podrpc.generated.Stub;
import dev.podrpc.internal.client.CallSpec;
import dev.podrpc.internal.client.Client;
import dev.podrpc.internal.client.ClientMethod;
import dev.podrpc.internal.client.PingSpec;
import dev.podrpc.internal.contract.ContractDescriptor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes the calls of a generated client to the engine. */
final class ClientStub implements Stub<RpcException>, Client.Holder {
  private final Client client;
  private final ContractDescriptor contract;
  private final @Nullable Duration timeout;
  private final @Nullable Duration delay;

  ClientStub(
      Client client,
      ContractDescriptor contract,
      @Nullable Duration timeout,
      @Nullable Duration delay) {
    this.client = client;
    this.contract = contract;
    this.timeout = timeout;
    this.delay = delay;
  }

  @Override
  public <R extends @Nullable Object> R call(
      Operation<R> operation, Function<RpcException, R> fallback, @Nullable Object... arguments) {
    ClientMethod.Fallback<R> answer =
        failure -> CompletableFuture.completedFuture(fallback.apply((RpcException) failure));
    return client.calls().call(method(operation).specFor(arguments, timeout, answer));
  }

  @Override
  public void callVoid(
      Operation<?> operation, Consumer<RpcException> fallback, @Nullable Object... arguments) {
    ClientMethod.Fallback<@Nullable Object> answer =
        failure -> {
          fallback.accept((RpcException) failure);
          return CompletableFuture.completedFuture(null);
        };
    client.calls().call(method(operation).specFor(arguments, timeout, answer));
  }

  @Override
  public <R extends @Nullable Object> CompletableFuture<R> callAsync(
      Operation<R> operation,
      Function<RpcException, ? extends CompletionStage<? extends R>> fallback,
      @Nullable Object... arguments) {
    ClientMethod.Fallback<R> answer =
        failure -> requireNonNull(fallback.apply((RpcException) failure), "the fallback's future");
    try {
      return client.calls().callAsync(method(operation).specFor(arguments, timeout, answer));
    } catch (Throwable thrown) { // A bad argument, or anything that the user's serializers throw.
      return CompletableFuture.failedFuture(thrown);
    }
  }

  @Override
  public <R extends @Nullable Object> Stream<R> callStream(
      Operation<R> operation,
      Function<RpcException, ? extends Stream<? extends R>> fallback,
      @Nullable Object... arguments) {
    return client.calls().stream(streamSpec(operation, fallback, arguments));
  }

  @Override
  public <R extends @Nullable Object> Flow.Publisher<R> callPublisher(
      Operation<R> operation,
      Function<RpcException, ? extends Flow.Publisher<? extends R>> fallback,
      @Nullable Object... arguments) {
    return client.calls().publisher(() -> streamSpec(operation, fallback, arguments));
  }

  @Override
  public Client client() {
    return client;
  }

  @Override
  public void send(Operation<?> operation, @Nullable Object... arguments) {
    client
        .calls()
        .call(method(operation).delayedSpecFor(arguments, timeout, requireNonNull(delay)));
  }

  @Override
  public void ping(String hostId) {
    client.calls().call(PingSpec.of(contract, client.queuePrefix(), hostId, timeout));
  }

  @Override
  public Stub<RpcException> withTimeout(Duration timeout) {
    return new ClientStub(client, contract, Require.timeout(timeout), delay);
  }

  @Override
  public Stub<RpcException> after(Duration delay) {
    return new ClientStub(client, contract, timeout, Require.delay(delay));
  }

  private CallSpec<Object> streamSpec(
      Operation<?> operation, Function<RpcException, ?> fallback, @Nullable Object[] arguments) {
    return method(operation)
        .specFor(
            arguments,
            timeout,
            failure ->
                CompletableFuture.completedFuture(
                    requireNonNull(
                        fallback.apply((RpcException) failure), "the fallback's stream")));
  }

  private ClientMethod method(Operation<?> operation) {
    return client.method(operation.descriptor());
  }
}
