package dev.podrpc.processor.parse;

import dev.podrpc.processor.model.AsyncType;
import dev.podrpc.processor.model.TypeRef;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/**
 * An instance method as a contract sees it.
 *
 * @param type its signature, with the contract's type arguments in place
 * @param arguments those type arguments by their variables' names, with their annotations
 * @param inPerPodInterface whether it is in, or inherited through, a {@code @PerPod} interface
 */
record Member(
    ExecutableElement element,
    ExecutableType type,
    Map<String, TypeRef> arguments,
    boolean inPerPodInterface) {

  TypeElement owner() {
    return (TypeElement) Mirrors.owner(element);
  }

  /**
   * Whether it is a Kotlin suspend function, which Java sees with a last parameter for its result.
   */
  boolean isSuspend() {
    List<? extends TypeMirror> all = type.getParameterTypes();
    return !all.isEmpty()
        && AsyncType.named(Mirrors.rawName(all.get(all.size() - 1))).orElse(null)
            == AsyncType.CONTINUATION;
  }

  /** The parameters that its author wrote. */
  List<? extends VariableElement> parameters() {
    List<? extends VariableElement> all = element.getParameters();
    return all.subList(0, all.size() - (isSuspend() ? 1 : 0));
  }

  /** The type of its result, or of a suspend function's continuation. */
  TypeMirror result() {
    return isSuspend() ? type.getParameterTypes().get(parameters().size()) : type.getReturnType();
  }

  boolean isAbstract() {
    return element.getModifiers().contains(Modifier.ABSTRACT);
  }

  /** The name and the erased parameter types, as in {@code get(java.util.UUID,int)}. */
  String signature(Types types) {
    return type.getParameterTypes().stream()
        .map(parameter -> Mirrors.rawName(types.erasure(parameter)))
        .collect(Collectors.joining(",", element.getSimpleName() + "(", ")"));
  }
}
