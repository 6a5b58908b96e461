package dev.podrpc.processor.parse;

import dev.podrpc.annotation.PerPod;
import dev.podrpc.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;

/**
 * A contract and its parents. It is walked here because compilers disagree on the order of
 * inherited members, and drop annotations when they substitute type arguments.
 */
final class Hierarchy {
  private final TypeElement contract;
  private final Types types;
  private final Report report;
  private final Map<TypeElement, Map<String, TypeRef>> interfaces = new LinkedHashMap<>();
  private final Set<TypeElement> perPod = new HashSet<>();

  Hierarchy(TypeElement contract, Types types, Report report) {
    this.contract = contract;
    this.types = types;
    this.report = report;
    visit(contract, Map.of(), false);
  }

  /** Every interface, parents first. */
  Set<TypeElement> interfaces() {
    return interfaces.keySet();
  }

  /**
   * The instance methods that nothing overrides, by signature. A signature has several only where
   * unrelated parents declare it.
   */
  Map<String, List<Member>> members() {
    Map<String, List<Member>> members = new LinkedHashMap<>();
    for (TypeElement owner : interfaces.keySet()) {
      for (ExecutableElement method : ElementFilter.methodsIn(owner.getEnclosedElements())) {
        Set<Modifier> modifiers = method.getModifiers();
        if (!modifiers.contains(Modifier.STATIC) && !modifiers.contains(Modifier.PRIVATE)) {
          Member member = member(owner, method);
          add(member, members.computeIfAbsent(member.signature(types), key -> new ArrayList<>()));
        }
      }
    }
    return members;
  }

  private Member member(TypeElement owner, ExecutableElement method) {
    TypeMirror type =
        owner.getTypeParameters().isEmpty()
            ? method.asType()
            : types.asMemberOf((DeclaredType) contract.asType(), method);
    Map<String, TypeRef> arguments = interfaces.getOrDefault(owner, Map.of());
    return new Member(method, (ExecutableType) type, arguments, perPod.contains(owner));
  }

  private void add(Member member, List<Member> sameSignature) {
    for (Member earlier : List.copyOf(sameSignature)) {
      if (types.isSubtype(erased(member.owner()), erased(earlier.owner()))) {
        sameSignature.remove(earlier);
        if (member.isAbstract() && isAnnotated(earlier) && !isAnnotated(member)) {
          report.add(
              Problem.OVERRIDE_UNANNOTATED, member.element(), Mirrors.describe(earlier.element()));
        }
      }
    }
    sameSignature.add(member);
  }

  private TypeMirror erased(TypeElement type) {
    return types.erasure(type.asType());
  }

  private static boolean isAnnotated(Member member) {
    return Stream.concat(Stream.of(member.element()), member.element().getParameters().stream())
        .flatMap(element -> element.getAnnotationMirrors().stream())
        .anyMatch(Mirrors::shapesTheWire);
  }

  private void visit(TypeElement type, Map<String, TypeRef> arguments, boolean underPerPod) {
    boolean isPerPod = underPerPod || Mirrors.has(type, PerPod.class);
    boolean newlyPerPod = isPerPod && perPod.add(type);
    if (interfaces.containsKey(type) && !newlyPerPod) {
      return;
    }
    for (TypeMirror parent : type.getInterfaces()) {
      TypeMirror missing = TypeRules.unresolvedPart(parent);
      if (missing != null) {
        report.add(Problem.TYPE_UNRESOLVED, type, missing);
      } else if (parent.getKind() == TypeKind.DECLARED) {
        visitParent(type, (DeclaredType) parent, arguments, isPerPod);
      }
    }
    interfaces.putIfAbsent(type, arguments);
  }

  private void visitParent(
      TypeElement child, DeclaredType parent, Map<String, TypeRef> arguments, boolean isPerPod) {
    TypeElement element = Mirrors.element(parent);
    if (parent.getTypeArguments().size() != element.getTypeParameters().size()) {
      report.add(Problem.PARENT_RAW, child, element.getSimpleName());
      return;
    }
    Map<String, TypeRef> passed = new HashMap<>();
    for (int i = 0; i < parent.getTypeArguments().size(); i++) {
      passed.put(
          element.getTypeParameters().get(i).getSimpleName().toString(),
          TypeReader.read(parent.getTypeArguments().get(i), arguments));
    }
    visit(element, passed, isPerPod);
  }
}
