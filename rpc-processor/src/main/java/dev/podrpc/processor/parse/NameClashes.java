package dev.podrpc.processor.parse;

import dev.podrpc.annotation.Event;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.internal.rules.GeneratedClass;
import dev.podrpc.processor.model.ClassRef;
import dev.podrpc.processor.model.ContractModel;
import dev.podrpc.processor.model.MethodModel;
import dev.podrpc.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.TypeElement;

/** Finds the user's names that the client cannot hold beside its own. */
final class NameClashes {
  private static final String RENAME = "Rename it";
  private static final Set<String> FROM_OBJECT =
      Set.of("toString()", "hashCode()", "equals(java.lang.Object)");
  private static final Set<String> PROTECTED_IN_OBJECT = Set.of("clone()", "finalize()");

  private NameClashes() {}

  /** Whether {@code Object} implements a method, which is then no remote call. */
  static boolean isLocal(String signature, Member member, Report report) {
    boolean local = FROM_OBJECT.contains(signature);
    if (PROTECTED_IN_OBJECT.contains(signature)
        || (local
            && (Mirrors.has(member.element(), Rpc.class)
                || Mirrors.has(member.element(), Event.class)))) {
      report.add(Problem.NAME_CLASH, member.element(), "Object." + signature, RENAME);
    }
    return local;
  }

  static void checkMethods(ContractModel model, Map<String, List<Member>> members, Report report) {
    String client = GeneratedClass.CLIENT.simpleName(model.name().simpleNames());
    List<String> added =
        new ArrayList<>(
            List.of(
                "withTimeout(java.time.Duration)",
                "after(java.time.Duration)",
                "withFallback(" + client + ".Fallback)"));
    if (model.hasHostIds()) {
      added.add("ping(java.lang.String)");
    }
    if (model.hasUuidHostIds()) {
      added.add("ping(java.util.UUID)");
    }
    for (String signature : added) {
      for (Member member : members.getOrDefault(signature, List.of())) {
        report.add(Problem.NAME_CLASH, member.element(), "the client's own " + signature, RENAME);
      }
    }
  }

  /** A type of the contract's package is written by its simple name, which a member would hide. */
  static void checkTypes(
      TypeElement contract, ContractModel model, Hierarchy hierarchy, Report report) {
    String packageName = model.name().packageName();
    Set<String> neighbours =
        model.methods().stream()
            .flatMap(MethodModel::types)
            .filter(TypeRef.Named.class::isInstance)
            .map(type -> ((TypeRef.Named) type).name())
            .filter(name -> name.packageName().equals(packageName))
            .map(name -> name.simpleNames().get(0))
            .collect(Collectors.toSet());
    for (TypeElement member : ContextReader.memberTypes(hierarchy)) {
      String name = member.getSimpleName().toString();
      if (neighbours.contains(name)) {
        String hidden = new ClassRef(packageName, List.of(name)).canonicalName();
        report.add(Problem.NAME_CLASH, member, hidden + ", which the contract also uses", RENAME);
      }
    }
    for (String own : List.of("Fallback", "Delayed")) {
      // With no package, the user's type has no longer name by which to tell it from the client's.
      if (!model.events() && packageName.isEmpty() && neighbours.contains(own)) {
        report.add(
            Problem.NAME_CLASH,
            contract,
            "its client, whose nested " + own + " hides the type of that name",
            "Move both to a package");
      }
    }
  }
}
