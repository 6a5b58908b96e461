package dev.podrpc.processor.model;

import java.util.List;
import java.util.NavigableSet;

/**
 * One annotated interface, with its inherited methods before its own.
 *
 * @param events whether it is marked {@code @RpcEvents}
 * @param queue the shared queue, or the exchange of events
 * @param encoding names a constant of {@code Encoding}
 */
public record ContractModel(
    ClassRef name,
    boolean events,
    String queue,
    String podQueue,
    String encoding,
    List<MethodModel> methods,
    Context context) {

  /**
   * What source that is written beside the contract must allow for.
   *
   * @param injectable whether {@code jakarta.inject} is visible
   * @param nullMarked whether the contract, or a class around it, is {@code @NullMarked}
   * @param hiddenNames simple names that mean one of the user's types there, whatever is imported
   * @param warnings the compiler's warnings that repeating the contract's signatures would raise
   */
  public record Context(
      boolean injectable,
      boolean nullMarked,
      NavigableSet<String> hiddenNames,
      NavigableSet<String> warnings) {}

  public boolean hasPerPodMethods() {
    return methods.stream().anyMatch(MethodModel::isPerPod);
  }

  /** Whether the client has {@code ping(String)}. With only session keys, it knows no host id. */
  public boolean hasHostIds() {
    return methods.stream().anyMatch(method -> method.hostIdType().isPresent());
  }

  /** Whether the client has {@code ping(UUID)}. */
  public boolean hasUuidHostIds() {
    return methods.stream()
        .flatMap(method -> method.hostIdType().stream())
        .anyMatch(type -> type.is("java.util.UUID"));
  }
}
