package dev.podrpc.processor.model;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One remote method.
 *
 * @param result for a suspend function, its continuation, which is nullable if its value is
 * @param route the verb and the path, without the query; or the type of an event
 */
public record MethodModel(
    String name,
    String route,
    List<ParameterModel> parameters,
    Slot result,
    Options options,
    boolean varargs,
    boolean deprecated) {

  /** How a method is called. {@code staleSeconds} is 0 where no stale result is served. */
  public record Options(
      long timeoutMillis,
      boolean idempotent,
      String unwrap,
      boolean breakerPerMethod,
      long staleSeconds,
      boolean mayStartSilent) {}

  public boolean isVoid() {
    return result.type().equals(new TypeRef.Primitive("void"));
  }

  /** The asynchronous type of the result, if it has one. */
  public Optional<AsyncType> async() {
    return AsyncType.of(result.type());
  }

  public boolean isSuspend() {
    return async().orElse(null) == AsyncType.CONTINUATION;
  }

  public boolean usesCoroutines() {
    return types()
        .flatMap(type -> AsyncType.of(type).flatMap(AsyncType::bridge).stream())
        .anyMatch(AsyncType.Bridges.KOTLIN::equals);
  }

  /** The type of the value, if this method returns a future of any kind. */
  public Optional<TypeRef> futureValue() {
    return resultArgument(true)
        .map(value -> isSuspend() ? value.withoutWildcard() : value)
        .map(value -> isSuspend() && value.is("kotlin.Unit") ? TypeRef.Named.VOID : value);
  }

  /** The type of each item, if this method streams. */
  public Optional<TypeRef> streamItem() {
    return resultArgument(false);
  }

  /**
   * Whether the value of its future can be null, although its type has no annotation. A {@code
   * Mono} can always be empty, but a missing collection is still read as an empty one.
   */
  public boolean hasNullableValue() {
    TypeRef value = futureValue().orElse(TypeRef.Named.VOID);
    if (value.is("java.lang.Void")) {
      return false;
    }
    if (isSuspend()) {
      return result.nullable();
    }
    return async().orElse(null) == AsyncType.MONO
        && value.withoutWildcard() instanceof TypeRef.Named named
        && (named.arguments().isEmpty() || !named.name().packageName().equals("java.util"));
  }

  /**
   * What follows "call" and "handle" in the names of the runtime's methods for this kind of result.
   */
  public String kind() {
    return async()
        .map(
            type ->
                switch (type.shape()) {
                  case FUTURE -> "Async";
                  case STREAM -> "Stream";
                  case PUBLISHER -> "Publisher";
                })
        .orElse(isVoid() ? "Void" : "");
  }

  private Optional<TypeRef> resultArgument(boolean ofFuture) {
    return async()
        .filter(type -> type.isFuture() == ofFuture)
        .flatMap(type -> ((TypeRef.Named) result.type()).arguments().stream().findFirst());
  }

  public boolean takesStream() {
    return parameters.stream().anyMatch(each -> each.place() instanceof ParameterModel.Items);
  }

  public Optional<ParameterModel.Key> key() {
    return parameters.stream().flatMap(each -> Stream.ofNullable(each.key())).findFirst();
  }

  /** Whether it is served on a pod's own queue. */
  public boolean isPerPod() {
    return hostIdType().isPresent() || key().filter(ParameterModel.Key::session).isPresent();
  }

  /** Whether it has a route on the shared queue, whose routes a pool's queue has too. */
  public boolean hasSharedRoute() {
    return !isPerPod() || key().filter(ParameterModel.Key::usesSharedQueue).isPresent();
  }

  /** The type of the host id, if this method has one. */
  public Optional<TypeRef> hostIdType() {
    return parameters.stream()
        .filter(parameter -> parameter.place() instanceof ParameterModel.HostId)
        .map(parameter -> parameter.slot().type())
        .findFirst();
  }

  /** Every type in the signature, at any depth. */
  public Stream<TypeRef> types() {
    return Stream.concat(Stream.of(result), parameters.stream().map(ParameterModel::slot))
        .flatMap(slot -> slot.type().flatten());
  }
}
