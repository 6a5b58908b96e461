package dev.podrpc.processor.parse;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.BreakerKey;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.processor.model.ParameterModel;
import dev.podrpc.processor.model.ParameterModel.Place;
import dev.podrpc.processor.model.Slot;
import dev.podrpc.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/** Gives each parameter of one method its one place in the request. */
final class ParameterParser {
  private final TypeElement contract;
  private final Member member;
  private final ExecutableElement method;
  private final TypeRules rules;
  private final Report report;
  private final Map<Element, Place> places = new HashMap<>();
  private final Map<String, Element> fields = new HashMap<>();
  private boolean routeIsBound = true;

  ParameterParser(TypeElement contract, Member member, TypeRules rules, Report report) {
    this.contract = contract;
    this.member = member;
    this.method = member.element();
    this.rules = rules;
    this.report = report;
  }

  /** With no route, as when it is malformed, only what does not depend on it is checked. */
  List<ParameterModel> parse(Optional<RouteTemplate> route) {
    placeStreams();
    KeyParser.checkChoiceOfPod(member, report);
    where(parameter -> Mirrors.has(parameter, HostId.class))
        .forEach(hostId -> place(hostId, new ParameterModel.HostId()));
    placeBody();
    if (lostItsNames()) {
      report.add(Problem.PARAMETER_NAMES_MISSING, method, member.owner().getQualifiedName());
      routeIsBound = false;
    } else {
      route.ifPresentOrElse(this::placeRoute, () -> routeIsBound = false);
    }
    checkOneBreakerKey();
    List<ParameterModel> parameters = new ArrayList<>();
    for (int i = 0; i < member.parameters().size(); i++) {
      parameters.add(parse(member.parameters().get(i), member.type().getParameterTypes().get(i)));
    }
    return List.copyOf(parameters);
  }

  private ParameterModel parse(VariableElement parameter, TypeMirror type) {
    Slot slot = TypeReader.slot(parameter, parameter.asType(), member.arguments());
    Place place = places.containsKey(parameter) ? places.get(parameter) : field(parameter);
    ParameterModel.Key key = KeyParser.keys(parameter).stream().findFirst().orElse(null);
    if (key == null) {
      checkType(parameter, type, slot, place);
    } else {
      checkKey(parameter, type, slot, KeyParser.annotation(key));
    }
    rules.checkAccess(parameter, type);
    JacksonAnnotations.check(parameter, place, report);
    boolean breakerKey = Mirrors.has(parameter, BreakerKey.class);
    if (breakerKey && !rules.isScalar(type)) {
      report.add(Problem.BREAKER_KEY_TYPE, parameter, Mirrors.rawName(type));
    }
    return new ParameterModel(
        name(parameter),
        slot,
        place,
        key,
        breakerKey,
        !(place instanceof ParameterModel.Path) && JacksonAnnotations.isRequired(parameter),
        JacksonAnnotations.aliases(parameter));
  }

  /** A type that can be a key can go in any place of a request. */
  private void checkKey(Element parameter, TypeMirror type, Slot slot, String annotation) {
    if (places.get(parameter) instanceof ParameterModel.Items) {
      report.add(Problem.STREAM_MISPLACED, parameter, "the " + annotation);
    } else if (!isStringOrUuid(slot)) {
      report.add(Problem.KEY_TYPE, parameter, annotation, Mirrors.rawName(type));
    } else if (slot.nullable()) {
      report.add(Problem.KEY_NULLABLE, parameter, annotation);
    }
  }

  private static boolean isStringOrUuid(Slot slot) {
    return slot.type().is("java.lang.String") || slot.type().is("java.util.UUID");
  }

  private void checkType(Element parameter, TypeMirror type, Slot slot, Place place) {
    if (place instanceof ParameterModel.HostId) {
      if (!isStringOrUuid(slot)) {
        report.add(Problem.HOST_ID_TYPE, parameter, Mirrors.rawName(type));
      } else if (slot.nullable()) {
        report.add(Problem.HOST_ID_NULLABLE, parameter);
      }
    } else if (place instanceof ParameterModel.Path) {
      if (!rules.isScalar(type)) {
        report.add(Problem.PATH_TYPE, parameter, Mirrors.rawName(type));
      } else if (slot.nullable()) {
        report.add(Problem.PATH_NULLABLE, parameter);
      }
    } else if (place instanceof ParameterModel.Query) {
      if (!rules.isScalar(type) && !rules.isScalarList(type)) {
        report.add(Problem.QUERY_TYPE, parameter, type);
      }
    } else if (place instanceof ParameterModel.Items) {
      rules.checkItems(parameter, type);
      if (slot.nullable()) {
        report.add(Problem.STREAM_NULLABLE, parameter);
      }
    } else {
      rules.checkJson(parameter, type);
    }
  }

  private void placeStreams() {
    for (int i = 0; i < member.parameters().size(); i++) {
      VariableElement parameter = member.parameters().get(i);
      if (TypeRules.isStream(member.type().getParameterTypes().get(i))
          && TypeReader.read(parameter.asType(), member.arguments())
              instanceof TypeRef.Named type) {
        if (!places.isEmpty()) {
          report.add(Problem.STREAM_DUPLICATE, parameter);
        }
        TypeRef item = type.arguments().stream().findFirst().orElse(TypeRef.Named.OBJECT);
        place(parameter, new ParameterModel.Items(item, !type.is("java.util.stream.Stream")));
      }
    }
  }

  private void placeBody() {
    where(parameter -> Mirrors.has(parameter, Body.class))
        .forEach(body -> place(body, new ParameterModel.Body()));
    bodies().stream().skip(1).forEach(body -> report.add(Problem.BODY_DUPLICATE, body));
  }

  private void placeRoute(RouteTemplate route) {
    List<String> unknown = new ArrayList<>();
    for (String variable : route.variables()) {
      named(variable, true)
          .ifPresentOrElse(
              parameter -> place(parameter, new ParameterModel.Path(variable)),
              () -> unknown.add(variable));
    }
    for (String key : route.queryKeys()) {
      Place query = new ParameterModel.Query(route.queryKeys().indexOf(key), key);
      named(key, false)
          .ifPresentOrElse(parameter -> place(parameter, query), () -> unknown.add(key));
    }
    routeIsBound = unknown.isEmpty();
    List<String> free =
        where(parameter -> !places.containsKey(parameter)).stream()
            .map(ParameterParser::wireName)
            .toList();
    for (String name : unknown) {
      String mend =
          WireNames.nearest(name, free)
              .map(nearest -> "Did you mean '" + nearest + "'?")
              .orElse("Add that parameter.");
      report.addOn(
          Problem.ROUTE_PARAMETER_MISSING, method, Mirrors.find(method, Rpc.class), name, mend);
    }
  }

  /** A query key is sent as it is written, so a renamed parameter has only its new name there. */
  private Optional<Element> named(String name, boolean inPath) {
    List<Element> matches = new ArrayList<>(where(parameter -> wireName(parameter).equals(name)));
    matches.addAll(
        where(
            parameter ->
                name(parameter).equals(name)
                    && (inPath || JacksonAnnotations.rename(parameter).isEmpty())));
    return matches.stream()
        .filter(parameter -> !places.containsKey(parameter))
        .findFirst()
        .or(() -> matches.stream().findFirst());
  }

  private void place(Element parameter, Place place) {
    Place earlier = places.putIfAbsent(parameter, place);
    if (earlier instanceof ParameterModel.Items) {
      report.add(Problem.STREAM_MISPLACED, parameter, describe(place));
    } else if (earlier != null) {
      report.add(Problem.PARAMETER_CONFLICT, parameter, describe(earlier), describe(place));
    }
  }

  private Place field(Element parameter) {
    String key = wireName(parameter);

    List<Element> bodies = bodies();
    if (routeIsBound && !bodies.isEmpty()) {
      String move =
          Mirrors.has(contract, RpcEvents.class) ? "Move" : "Name it in the route, or move";
      report.add(Problem.BODY_WITH_FIELDS, parameter, name(bodies.get(0)), move);
    } else if (routeIsBound) {
      claimField(key, parameter);
      JacksonAnnotations.aliases(parameter).forEach(alias -> claimField(alias, parameter));
    }
    List<Element> scopes = List.of(parameter, method, member.owner(), contract);
    return new ParameterModel.Field(key, JacksonAnnotations.include(scopes, report));
  }

  private void claimField(String key, Element parameter) {
    Element rival = fields.putIfAbsent(key, parameter);
    if (rival != null && !rival.equals(parameter)) {
      report.add(Problem.WIRE_NAME_DUPLICATE, parameter, key, name(rival));
    }
  }

  private void checkOneBreakerKey() {
    where(parameter -> Mirrors.has(parameter, BreakerKey.class)).stream()
        .skip(Mirrors.has(method, BreakerKey.class) ? 0 : 1)
        .forEach(parameter -> report.add(Problem.BREAKER_KEY_DUPLICATE, parameter));
  }

  /** A compiler calls the parameters of a class file arg0, arg1... where it kept no names. */
  private boolean lostItsNames() {
    List<? extends VariableElement> all = member.parameters();
    return !member.owner().equals(contract)
        && all.stream()
            .allMatch(parameter -> name(parameter).equals("arg" + all.indexOf(parameter)))
        && all.stream()
            .anyMatch(
                parameter ->
                    !places.containsKey(parameter)
                        && JacksonAnnotations.rename(parameter).isEmpty());
  }

  private List<Element> bodies() {
    return where(
        parameter ->
            Mirrors.has(parameter, Body.class)
                && !(places.get(parameter) instanceof ParameterModel.Items));
  }

  private List<Element> where(Predicate<Element> test) {
    return member.parameters().stream().map(Element.class::cast).filter(test).toList();
  }

  private static String name(Element parameter) {
    return parameter.getSimpleName().toString();
  }

  private static String wireName(Element parameter) {
    return JacksonAnnotations.rename(parameter)
        .orElseGet(() -> WireNames.snakeCase(name(parameter)));
  }

  private static String describe(Place place) {
    if (place instanceof ParameterModel.Path path) {
      return "the path variable {" + path.variable() + "}";
    }
    if (place instanceof ParameterModel.Query query) {
      return "the query key '" + query.key() + "'";
    }
    return place instanceof ParameterModel.Body ? "the @Body" : "the @HostId";
  }
}
