package dev.podrpc.processor.model;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One remote method.
 *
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

  /** The type argument of the future that this method returns, if it returns one. */
  public Optional<TypeRef> futureValue() {
    TypeRef type = result.type();
    boolean future =
        type.is("java.util.concurrent.CompletableFuture")
            || type.is("java.util.concurrent.CompletionStage");
    return future ? ((TypeRef.Named) type).arguments().stream().findFirst() : Optional.empty();
  }

  public boolean isPublisher() {
    return result.type().is("java.util.concurrent.Flow.Publisher");
  }

  /** The type of each item, if this method streams. */
  public Optional<TypeRef> streamItem() {
    return isPublisher() || result.type().is("java.util.stream.Stream")
        ? ((TypeRef.Named) result.type()).arguments().stream().findFirst()
        : Optional.empty();
  }

  /**
   * What follows "call" and "handle" in the names of the runtime's methods for this kind of result.
   */
  public String kind() {
    if (streamItem().isPresent()) {
      return isPublisher() ? "Publisher" : "Stream";
    }
    return isVoid() ? "Void" : futureValue().isPresent() ? "Async" : "";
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
