package dev.podrpc.processor.parse;

import dev.podrpc.processor.model.ContractModel.Context;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;

/** Looks around a contract for what code that is written beside it must allow for. */
final class ContextReader {
  /** What generated code may take from {@code java.lang} though no signature mentions it. */
  private static final List<String> IMPLICIT_NAMES =
      List.of("Deprecated", "Object", "Override", "String", "SuppressWarnings");

  private final TypeElement contract;
  private final Elements elements;
  private final NavigableSet<String> warnings = new TreeSet<>();
  private final NavigableSet<String> javaLangNames = new TreeSet<>(IMPLICIT_NAMES);

  ContextReader(TypeElement contract, Elements elements) {
    this.contract = contract;
    this.elements = elements;
  }

  /** Whether the contract's module can see a type. */
  boolean sees(String canonicalName) {
    ModuleElement module = elements.getModuleOf(contract);
    return (module == null || module.isUnnamed()
            ? elements.getTypeElement(canonicalName)
            : elements.getTypeElement(module, canonicalName))
        != null;
  }

  /** The member types that a client inherits. */
  static List<TypeElement> memberTypes(Hierarchy hierarchy) {
    return hierarchy.interfaces().stream()
        .flatMap(type -> ElementFilter.typesIn(type.getEnclosedElements()).stream())
        .toList();
  }

  Context read(Hierarchy hierarchy, List<Member> remote) {
    note(contract.asType());
    remote.forEach(this::note);
    ModuleElement module = elements.getModuleOf(contract);
    if (module != null && !module.isUnnamed()) {
      // The client exposes RpcRuntime, which the user's module need not require transitively.
      warnings.add("exports");
    }
    if (hierarchy.interfaces().stream()
        .anyMatch(type -> type.getQualifiedName().contentEquals("java.io.Serializable"))) {
      warnings.add("serial");
    }
    NavigableSet<String> hidden = new TreeSet<>();
    memberTypes(hierarchy).forEach(type -> hidden.add(type.getSimpleName().toString()));
    String packageName = Mirrors.classRef(contract).packageName();
    String prefix = packageName.isEmpty() ? "" : packageName + ".";
    javaLangNames.stream().filter(name -> sees(prefix + name)).forEach(hidden::add);
    boolean nullMarked =
        Mirrors.nest(contract)
            .anyMatch(type -> Mirrors.find(type, "org.jspecify.annotations.NullMarked") != null);
    return new Context(sees("jakarta.inject.Inject"), nullMarked, hidden, warnings);
  }

  private void note(Member member) {
    noteDeprecation(member.element());
    List<? extends TypeMirror> parameters = member.type().getParameterTypes();
    Stream.concat(Stream.of(member.type().getReturnType()), parameters.stream())
        .forEach(this::note);
    if (member.element().isVarArgs()
        && TypeRules.classes(parameters.get(parameters.size() - 1))
            .anyMatch(type -> !type.getTypeParameters().isEmpty())) {
      warnings.add("unchecked");
    }
  }

  private void note(TypeMirror type) {
    for (TypeMirror part : TypeRules.parts(type).toList()) {
      if (part.getKind() != TypeKind.DECLARED) {
        continue;
      }
      TypeElement element = Mirrors.element(part);
      Mirrors.nest(element).forEach(this::noteDeprecation);
      if (((DeclaredType) part).getTypeArguments().size() < element.getTypeParameters().size()) {
        warnings.add("rawtypes");
      }
      if (Mirrors.classRef(element).packageName().equals("java.lang")) {
        javaLangNames.add(Mirrors.classRef(element).simpleNames().get(0));
      }
    }
  }

  private void noteDeprecation(Element element) {
    if (elements.isDeprecated(element)) {
      String forRemoval = Mirrors.string(Mirrors.find(element, Deprecated.class), "forRemoval", "");
      warnings.add(forRemoval.equals("true") ? "removal" : "deprecation");
    }
  }
}
