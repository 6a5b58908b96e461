package dev.podrpc.processor.parse;

import dev.podrpc.annotation.Event;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.internal.rules.Defaults;
import dev.podrpc.processor.model.AsyncType;
import dev.podrpc.processor.model.ContractModel;
import dev.podrpc.processor.model.MethodModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/** Reads one type that is annotated with {@code @RpcService} or {@code @RpcEvents}. */
public final class ContractParser {
  /** A client takes some 25 of a class file's 65,535 constants for each method. */
  private static final int MAX_METHODS = 2000;

  private record Answerer(Element element, MethodModel method) {}

  private final TypeElement contract;
  private final ProcessingEnvironment env;
  private final Report report;
  private final TypeRules rules;
  private final boolean events;
  private final List<Member> remote = new ArrayList<>();
  private final List<MethodModel> methods = new ArrayList<>();
  private final Map<String, Answerer> podRoutes = new HashMap<>();
  private final Map<String, Answerer> sharedRoutes = new HashMap<>();

  private ContractParser(TypeElement contract, ProcessingEnvironment env, Report report) {
    this.contract = contract;
    this.env = env;
    this.report = report;
    this.events = Mirrors.has(contract, RpcEvents.class);
    this.rules = new TypeRules(env.getElementUtils(), contract, report);
  }

  /** Returns the model if the contract adds nothing to {@code report}. */
  public static Optional<ContractModel> parse(
      TypeElement contract, ProcessingEnvironment env, Report report) {
    int before = report.size();
    return new ContractParser(contract, env, report)
        .parse()
        .filter(model -> report.size() == before);
  }

  private Optional<ContractModel> parse() {
    if (contract.getKind() != ElementKind.INTERFACE) {
      report.add(Problem.CONTRACT_NOT_INTERFACE, contract, annotationName());
      return Optional.empty();
    }
    if (events && Mirrors.has(contract, RpcService.class)) {
      report.add(Problem.CONTRACT_KIND_AMBIGUOUS, contract);
      return Optional.empty();
    }
    ContextReader context = new ContextReader(contract, env.getElementUtils());
    checkDeclaration(context);
    Hierarchy hierarchy = new Hierarchy(contract, env.getTypeUtils(), report);
    Map<String, List<Member>> members = hierarchy.members();
    parseMethods(members, context);
    AnnotationMirror mark = Mirrors.find(contract, events ? RpcEvents.class : RpcService.class);
    ContractModel model =
        new ContractModel(
            Mirrors.classRef(contract),
            events,
            Mirrors.string(mark, events ? "exchange" : "queue", ""),
            Mirrors.string(mark, "podQueue", Defaults.POD_QUEUE),
            Mirrors.constant(mark, "encoding", "JSON"),
            List.copyOf(methods),
            context.read(hierarchy, remote));
    if (Resolution.checkConstants(contract, report) && mark != null) {
      if (events) {
        QueueRules.checkExchange(contract, mark, model.queue(), report);
      } else {
        QueueRules.check(contract, mark, model, report);
      }
    }
    if (events) {
      hierarchy.interfaces().forEach(each -> EventRules.checkAnnotations(each, report));
    } else {
      NameClashes.checkMethods(model, members, report);
    }
    NameClashes.checkTypes(contract, model, hierarchy, report);
    return Optional.of(model);
  }

  private String annotationName() {
    return events ? "@RpcEvents" : "@RpcService";
  }

  private void checkDeclaration(ContextReader context) {
    if (!contract.getTypeParameters().isEmpty()) {
      report.add(Problem.CONTRACT_GENERIC, contract, annotationName());
    }
    if (contract.getModifiers().contains(Modifier.SEALED)) {
      report.add(Problem.CONTRACT_SEALED, contract, events ? "publisher" : "client");
    }
    if (!context.sees("dev.podrpc.RpcRuntime")) {
      report.add(Problem.RUNTIME_MISSING, contract);
    }
    rules.checkAccess(contract, contract.asType());
  }

  private void parseMethods(Map<String, List<Member>> members, ContextReader context) {
    MethodParser parser = new MethodParser(contract, env, rules, report);
    members.forEach(
        (signature, declarations) -> {
          Member member = declarations.get(0);
          if (!NameClashes.isLocal(signature, member, report) && member.isAbstract()) {
            Optional<MethodModel> parsed = parser.parse(member);
            parsed.ifPresent(method -> add(method, declarations, parser));
            if (parsed.filter(MethodModel::usesCoroutines).isPresent()
                && !context.sees(AsyncType.Bridges.KOTLIN.canonicalName())) {
              report.add(Problem.KOTLIN_MODULE_MISSING, member.element());
            }
          }
        });
    if (methods.size() > MAX_METHODS) {
      report.add(
          Problem.CONTRACT_TOO_LARGE,
          contract,
          MAX_METHODS + " methods",
          "Split it into contracts that share the " + (events ? "exchange" : "queue"));
    }
  }

  private void add(MethodModel method, List<Member> declarations, MethodParser parser) {
    Element element = declarations.get(0).element();
    for (Member other : declarations.subList(1, declarations.size())) {
      if (parser.parse(other).filter(twin -> !twin.equals(method)).isPresent()) {
        report.add(
            Problem.INHERITANCE_AMBIGUOUS,
            contract,
            Mirrors.describe(element),
            Mirrors.describe(other.element()));
      }
    }
    if (events) {
      claimType(new Answerer(element, method));
    } else {
      claimRoute(new Answerer(element, method));
    }
    remote.add(declarations.get(0));
    methods.add(method);
  }

  private void claimType(Answerer answerer) {
    String type = answerer.method().route();
    Answerer rival = sharedRoutes.putIfAbsent(type, answerer);
    if (rival != null) {
      report.addOn(
          Problem.EVENT_TYPE_DUPLICATE,
          answerer.element(),
          Mirrors.find(answerer.element(), Event.class),
          Mirrors.describe(rival.element()),
          type);
    }
  }

  private void claimRoute(Answerer answerer) {
    MethodModel method = answerer.method();
    String shape = RouteTemplate.split(method.route()).shape();
    Answerer onPod = method.isPerPod() ? podRoutes.putIfAbsent(shape, answerer) : null;
    Answerer onShared = method.hasSharedRoute() ? sharedRoutes.putIfAbsent(shape, answerer) : null;
    Answerer rival = onPod != null ? onPod : onShared;
    if (rival != null) {
      report.addOn(
          method.isPerPod() == rival.method().isPerPod()
              ? Problem.ROUTE_DUPLICATE
              : Problem.SESSION_ROUTE_DUPLICATE,
          answerer.element(),
          Mirrors.find(answerer.element(), Rpc.class),
          Mirrors.describe(rival.element()),
          method.route());
    }
  }
}
