package dev.podrpc.generated;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.contract.BoundMethod;
import dev.podrpc.internal.contract.ContractDescriptor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An implementation of a contract, ready for {@code RpcRuntime.serve}. */
public final class Binding {
  private final ContractDescriptor contract;
  private final List<BoundMethod> methods = new ArrayList<>();

  private Binding(ContractDescriptor contract) {
    this.contract = contract;
  }

  /** Starts a binding, to which generated code adds every method. */
  public static Binding of(Contract contract) {
    return new Binding(contract.descriptor());
  }

  /** Adds a method that returns its result. */
  public <R extends @Nullable Object> Binding handle(
      Operation<R> operation, Function<Arguments, R> method) {
    return add(
        operation,
        values -> CompletableFuture.completedFuture(method.apply(new Arguments(values))));
  }

  /** Adds a {@code void} method. */
  public Binding handleVoid(Operation<?> operation, Consumer<Arguments> method) {
    return add(
        operation,
        values -> {
          method.accept(new Arguments(values));
          return CompletableFuture.completedFuture(null);
        });
  }

  /** Adds a method that returns a future. */
  public <R extends @Nullable Object> Binding handleAsync(
      Operation<R> operation, Function<Arguments, ? extends CompletionStage<? extends R>> method) {
    return add(operation, values -> method.apply(new Arguments(values)));
  }

  /**
   * As {@link #handleAsync}, and cancels the future if its request is cancelled or runs out of
   * time.
   */
  public <R extends @Nullable Object> Binding handleCancellable(
      Operation<R> operation, Function<Arguments, CompletableFuture<? extends R>> method) {
    return add(
        operation,
        values -> {
          RequestLifetime request = CallContext.current().lifetime();
          CompletableFuture<? extends R> result = method.apply(new Arguments(values));
          Runnable unused = request.onCancel(() -> result.cancel(false));
          return result;
        });
  }

  /** Adds a method that returns a {@link Stream}. */
  public <R extends @Nullable Object> Binding handleStream(
      Operation<R> operation, Function<Arguments, ? extends Stream<? extends R>> method) {
    return add(
        operation,
        values -> CompletableFuture.completedFuture(method.apply(new Arguments(values))));
  }

  /** Adds a method that returns a {@link Flow.Publisher}. */
  public <R extends @Nullable Object> Binding handlePublisher(
      Operation<R> operation, Function<Arguments, ? extends Flow.Publisher<? extends R>> method) {
    return add(
        operation,
        values -> CompletableFuture.completedFuture(method.apply(new Arguments(values))));
  }

  /**
   * For the runtime alone.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"}) // Error Prone does not know @hidden.
  public List<BoundMethod> handlers() {
    return List.copyOf(methods);
  }

  @Override
  public String toString() {
    return "Binding[" + contract.name() + "]";
  }

  private Binding add(Operation<?> operation, BoundMethod.Handler handler) {
    methods.add(new BoundMethod(operation.descriptor(), handler));
    return this;
  }

  /** The decoded arguments of one request, in the method's order. */
  public static final class Arguments {
    private final @Nullable Object[] values;

    private Arguments(@Nullable Object[] values) {
      this.values = values;
    }

    /** The argument at {@code index}, which has the type that its operation describes. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
    public <T extends @Nullable Object> T get(int index) {
      return (T) values[index];
    }
  }
}
