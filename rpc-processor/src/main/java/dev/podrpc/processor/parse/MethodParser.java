package dev.podrpc.processor.parse;

import dev.podrpc.annotation.BreakerKey;
import dev.podrpc.annotation.Event;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.ServeStale;
import dev.podrpc.internal.rules.Defaults;
import dev.podrpc.processor.model.MethodModel;
import dev.podrpc.processor.model.MethodModel.Options;
import dev.podrpc.processor.model.ParameterModel;
import dev.podrpc.processor.model.Slot;
import java.util.List;
import java.util.Optional;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Reads the abstract methods of one contract. */
final class MethodParser {
  /** The JVM allows 255 words of arguments, a {@code long} takes two, and a fallback adds some. */
  private static final int MAX_PARAMETERS = 125;

  private final TypeElement contract;
  private final Elements elements;
  private final Types types;
  private final TypeRules rules;
  private final Report report;

  MethodParser(TypeElement contract, ProcessingEnvironment env, TypeRules rules, Report report) {
    this.contract = contract;
    this.elements = env.getElementUtils();
    this.types = env.getTypeUtils();
    this.rules = rules;
    this.report = report;
  }

  /** Gives a model wherever the method has a route, so that clashes are found beside its errors. */
  Optional<MethodModel> parse(Member member) {
    ExecutableElement method = member.element();
    if (!Resolution.check(member, report)) {
      return Optional.empty();
    }
    if (!method.getTypeParameters().isEmpty()) {
      report.add(Problem.METHOD_GENERIC, method);
      return Optional.empty();
    }
    return Mirrors.has(contract, RpcEvents.class) ? event(member) : call(member);
  }

  private Optional<MethodModel> event(Member member) {
    if (!EventRules.check(member, report)) {
      return Optional.empty();
    }
    checkSignature(member);
    var parameters =
        new ParameterParser(contract, member, rules, report)
            .parse(Optional.of(RouteTemplate.EMPTY));
    Options options = new Options(Defaults.TIMEOUT_MILLIS, false, "", false, 0, false);
    return Optional.of(model(member, EventRules.type(member.element()), parameters, options));
  }

  private Optional<MethodModel> call(Member member) {
    ExecutableElement method = member.element();
    AnnotationMirror event = Mirrors.find(method, Event.class);
    if (event != null) {
      report.addOn(Problem.EVENT_IN_SERVICE, method, event, contract.getSimpleName());
    }
    checkSignature(member);
    Optional<RouteTemplate> route = route(method);
    var parameters = new ParameterParser(contract, member, rules, report).parse(route);
    Options options = options(member, route);
    return route.map(template -> model(member, template.withoutQuery(), parameters, options));
  }

  private MethodModel model(
      Member member, String route, List<ParameterModel> parameters, Options options) {
    ExecutableElement method = member.element();
    return new MethodModel(
        method.getSimpleName().toString(),
        route,
        parameters,
        result(member),
        options,
        method.isVarArgs(),
        elements.isDeprecated(method));
  }

  private static Slot result(Member member) {
    ExecutableElement method = member.element();
    if (!member.isSuspend()) {
      return TypeReader.slot(method, method.getReturnType(), member.arguments());
    }
    TypeMirror continuation = method.getParameters().get(member.parameters().size()).asType();
    return new Slot(
        TypeReader.read(continuation, member.arguments()),
        KotlinMetadata.mayReturnNull(member),
        null);
  }

  private void checkSignature(Member member) {
    ExecutableElement method = member.element();
    OldJackson.check(member, report);
    rules.checkResult(method, member.result());
    rules.checkAccess(method, member.result());
    for (TypeMirror thrown : member.type().getThrownTypes()) {
      if (List.of("java.lang.RuntimeException", "java.lang.Error").stream()
          .noneMatch(name -> types.isSubtype(thrown, elements.getTypeElement(name).asType()))) {
        report.add(Problem.CHECKED_EXCEPTION, method, Mirrors.rawName(thrown));
      }
    }
    if (method.getParameters().size() > MAX_PARAMETERS) {
      report.add(
          Problem.CONTRACT_TOO_LARGE, method, MAX_PARAMETERS + " parameters", "Use a @Body record");
    }
  }

  private Optional<RouteTemplate> route(ExecutableElement method) {
    AnnotationMirror rpc = Mirrors.find(method, Rpc.class);
    String text = Mirrors.string(rpc, "value", "");
    RouteTemplate route =
        RouteTemplate.split(
            text.isEmpty()
                ? "POST /" + contract.getSimpleName() + "/" + method.getSimpleName()
                : text);
    Optional<String> flaw = route.flaw();
    if (flaw.isPresent()) {
      report.addOn(Problem.ROUTE_MALFORMED, method, rpc, flaw.get());
      return Optional.empty();
    }
    if (route.isReserved()) {
      report.addOn(Problem.ROUTE_RESERVED, method, rpc, route.withoutQuery());
    }
    return Optional.of(route);
  }

  private Options options(Member member, Optional<RouteTemplate> route) {
    ExecutableElement method = member.element();
    AnnotationMirror rpc = Mirrors.find(method, Rpc.class);
    long timeout = number(Mirrors.value(rpc, "timeoutMillis"), Defaults.TIMEOUT_MILLIS);
    if (!isPositiveInt(timeout)) {
      report.addOn(Problem.TIMEOUT_INVALID, method, rpc, timeout);
    }
    String unwrap = Mirrors.string(rpc, "unwrap", "");
    if (!unwrap.isEmpty() && TypeRules.isNothing(member.result())) {
      report.addOn(Problem.RESULT_MISSING, method, rpc, "unwrap");
    }
    if (!unwrap.isEmpty() && TypeRules.isStream(member.result())) {
      report.addOn(Problem.STREAM_OPTION, method, rpc, "unwrap");
    }
    boolean silent = Mirrors.string(rpc, "mayStartSilent", "false").equals("true");
    if (silent && !TypeRules.isStream(member.result())) {
      report.addOn(Problem.STREAM_MISSING, method, rpc);
    }
    boolean marked = Mirrors.string(rpc, "idempotent", "false").equals("true");
    // A malformed route may have been meant as a GET, and has its own error.
    boolean get = route.map(template -> template.verb().equals("GET")).orElse(true);
    return new Options(
        timeout,
        marked && !get,
        unwrap,
        Mirrors.has(method, BreakerKey.class),
        staleSeconds(member, marked || get),
        silent);
  }

  private long staleSeconds(Member member, boolean idempotent) {
    ExecutableElement method = member.element();
    AnnotationMirror stale = Mirrors.find(method, ServeStale.class);
    if (stale == null) {
      return 0;
    }
    long seconds = number(Mirrors.value(stale, "maxAgeSeconds"), 0);
    if (!isPositiveInt(seconds)) {
      report.addOn(Problem.STALE_AGE_INVALID, method, stale, seconds);
    }
    if (TypeRules.isStream(member.result())) {
      report.addOn(Problem.STREAM_OPTION, method, stale, "@ServeStale");
    } else if (member.type().getParameterTypes().stream().anyMatch(TypeRules::isStream)) {
      report.addOn(Problem.STALE_WITH_STREAM, method, stale);
    } else if (!idempotent) {
      report.addOn(Problem.STALE_NOT_IDEMPOTENT, method, stale);
    } else if (TypeRules.isNothing(member.result())) {
      report.addOn(Problem.RESULT_MISSING, method, stale, "@ServeStale");
    }
    return seconds;
  }

  private static long number(Optional<Object> value, long otherwise) {
    return value.orElse(otherwise) instanceof Number number ? number.longValue() : otherwise;
  }

  private static boolean isPositiveInt(long value) {
    return value >= 1 && value <= Integer.MAX_VALUE;
  }
}
