package dev.podrpc.processor.parse;

import dev.podrpc.processor.model.AsyncType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/** Which types can be JSON, and which can be one piece of text in a URI. */
final class TypeRules {
  private static final Set<String> SCALARS =
      Set.of(
          "java.lang.String",
          "java.lang.Boolean",
          "java.lang.Character",
          "java.lang.Byte",
          "java.lang.Short",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Float",
          "java.lang.Double",
          "java.util.UUID",
          "java.math.BigDecimal",
          "java.math.BigInteger");
  private static final Set<String> LISTS =
      Set.of("java.util.List", "java.util.Set", "java.util.Collection");
  private static final String STREAM =
      "a stream, which is allowed only as a parameter or a result of type Stream<T>,"
          + " Flow.Publisher<T>, Flux<T>, Multi<T> or Kotlin's Flow<T>";
  private static final String LOCAL = "a part of this process";
  private static final String FUTURE =
      "a future, which is allowed only as a result of type CompletableFuture<T>,"
          + " CompletionStage<T>, Mono<T> or Uni<T>, or as a suspend function";

  /** What each of these types, and any subtype, is instead of data. */
  private static final Map<String, String> NOT_DATA =
      Map.ofEntries(
          Map.entry("java.io.InputStream", STREAM),
          Map.entry("java.io.OutputStream", STREAM),
          Map.entry("java.io.Reader", STREAM),
          Map.entry("java.io.Writer", STREAM),
          Map.entry("java.nio.channels.Channel", STREAM),
          Map.entry("java.util.Iterator", STREAM),
          Map.entry("java.util.stream.BaseStream", STREAM),
          Map.entry("java.util.concurrent.Flow.Publisher", STREAM),
          Map.entry("org.reactivestreams.Publisher", STREAM),
          Map.entry("java.util.concurrent.Future", FUTURE),
          Map.entry("java.util.concurrent.CompletionStage", FUTURE),
          Map.entry("io.smallrye.mutiny.Uni", FUTURE),
          Map.entry("reactor.core.publisher.Mono", FUTURE),
          Map.entry("kotlin.coroutines.Continuation", FUTURE),
          Map.entry("io.vertx.core.Future", FUTURE),
          Map.entry("io.vertx.core.streams.ReadStream", STREAM),
          Map.entry("scala.concurrent.Future", FUTURE),
          Map.entry("org.springframework.web.context.request.async.DeferredResult", FUTURE),
          Map.entry("io.reactivex.SingleSource", FUTURE),
          Map.entry("io.reactivex.MaybeSource", FUTURE),
          Map.entry("io.reactivex.CompletableSource", FUTURE),
          Map.entry("io.reactivex.ObservableSource", STREAM),
          Map.entry("io.reactivex.rxjava3.core.SingleSource", FUTURE),
          Map.entry("io.reactivex.rxjava3.core.MaybeSource", FUTURE),
          Map.entry("io.reactivex.rxjava3.core.CompletableSource", FUTURE),
          Map.entry("io.reactivex.rxjava3.core.ObservableSource", STREAM),
          Map.entry("kotlinx.coroutines.Job", FUTURE),
          Map.entry("kotlinx.coroutines.flow.Flow", STREAM),
          Map.entry("kotlinx.coroutines.channels.ReceiveChannel", STREAM),
          Map.entry("java.util.concurrent.Executor", LOCAL),
          Map.entry("java.lang.Class", LOCAL),
          Map.entry("java.lang.ClassLoader", LOCAL),
          Map.entry("java.lang.Thread", LOCAL),
          Map.entry("java.net.Socket", LOCAL),
          Map.entry("java.time.InstantSource", LOCAL),
          Map.entry("java.lang.Void", "without a value"));

  private final Elements elements;
  private final String packageName;
  private final Report report;
  private final Map<TypeElement, Optional<String>> notData = new HashMap<>();

  TypeRules(Elements elements, TypeElement contract, Report report) {
    this.elements = elements;
    this.packageName = Mirrors.classRef(contract).packageName();
    this.report = report;
  }

  /** A type and every type inside it. */
  static Stream<TypeMirror> parts(TypeMirror type) {
    Stream<? extends TypeMirror> inside =
        switch (type.getKind()) {
          case DECLARED -> ((DeclaredType) type).getTypeArguments().stream();
          case ARRAY -> Stream.of(((ArrayType) type).getComponentType());
          case WILDCARD -> Stream.ofNullable(bound((WildcardType) type));
          default -> Stream.empty();
        };
    return Stream.concat(Stream.of(type), inside.flatMap(TypeRules::parts));
  }

  /** The classes and interfaces among {@link #parts}. */
  static Stream<TypeElement> classes(TypeMirror type) {
    return parts(type).filter(part -> part.getKind() == TypeKind.DECLARED).map(Mirrors::element);
  }

  static @Nullable TypeMirror unresolvedPart(TypeMirror type) {
    return parts(type).filter(part -> part.getKind() == TypeKind.ERROR).findFirst().orElse(null);
  }

  /** Whether a result is {@code void}, {@code Void} or a future of {@code Void}. */
  static boolean isNothing(TypeMirror result) {
    TypeMirror value = withoutFuture(result);
    return value.getKind() == TypeKind.VOID
        || Mirrors.rawName(value).equals("java.lang.Void")
        || (isAsync(result, AsyncType.CONTINUATION::equals)
            && Mirrors.rawName(value).equals("kotlin.Unit"));
  }

  static boolean isStream(TypeMirror type) {
    return isAsync(type, found -> !found.isFuture());
  }

  private static boolean isAsync(TypeMirror type, Predicate<AsyncType> kind) {
    return AsyncType.named(Mirrors.rawName(type)).filter(kind).isPresent();
  }

  void checkResult(Element method, TypeMirror result) {
    if (isStream(result)) {
      checkJson(method, onlyArgument(result).orElse(result));
    } else if (!isNothing(result)) {
      checkJson(method, withoutFuture(result));
    }
  }

  /** A stream of {@code ? super T} may hold anything, and a pod would read each item as a T. */
  void checkItems(Element parameter, TypeMirror stream) {
    List<? extends TypeMirror> arguments = ((DeclaredType) stream).getTypeArguments();
    if (arguments.isEmpty()
        || (arguments.get(0).getKind() == TypeKind.WILDCARD
            && ((WildcardType) arguments.get(0)).getSuperBound() != null)) {
      report.add(Problem.STREAM_ITEM_UNKNOWN, parameter);
    } else {
      checkJson(parameter, arguments.get(0));
    }
  }

  void checkJson(Element user, TypeMirror type) {
    for (TypeElement part : classes(type).toList()) {
      Optional<String> instead = notData.computeIfAbsent(part, TypeRules::whatInsteadOfData);
      if (instead.isPresent()) {
        report.add(Problem.TYPE_NOT_JSON, user, part.getQualifiedName(), instead.get());
        return;
      }
    }
  }

  void checkAccess(Element user, TypeMirror type) {
    classes(type)
        .filter(part -> !isAccessible(part))
        .findFirst()
        .ifPresent(part -> report.add(Problem.TYPE_INACCESSIBLE, user, part.getQualifiedName()));
  }

  boolean isScalar(TypeMirror type) {
    if (type.getKind() != TypeKind.DECLARED) {
      return type.getKind().isPrimitive();
    }
    TypeElement element = Mirrors.element(type);
    boolean time =
        Mirrors.classRef(element).packageName().equals("java.time")
            && whatInsteadOfData(element).isEmpty();
    return time
        || SCALARS.contains(Mirrors.rawName(type))
        || element.getKind() == ElementKind.ENUM
        || elements.getAllMembers(element).stream().anyMatch(JacksonAnnotations::isJsonValue);
  }

  boolean isScalarList(TypeMirror type) {
    return LISTS.contains(Mirrors.rawName(type))
        && onlyArgument(type).filter(this::isScalar).isPresent();
  }

  private boolean isAccessible(TypeElement type) {
    boolean samePackage = Mirrors.classRef(type).packageName().equals(packageName);
    return Mirrors.nest(type)
        .map(Element::getModifiers)
        .allMatch(
            modifiers ->
                modifiers.contains(Modifier.PUBLIC)
                    || (samePackage && !modifiers.contains(Modifier.PRIVATE)));
  }

  private static TypeMirror withoutFuture(TypeMirror result) {
    return isAsync(result, AsyncType::isFuture) ? onlyArgument(result).orElse(result) : result;
  }

  private static Optional<TypeMirror> onlyArgument(TypeMirror type) {
    List<? extends TypeMirror> arguments = ((DeclaredType) type).getTypeArguments();
    if (arguments.isEmpty()) {
      return Optional.empty();
    }
    TypeMirror argument = arguments.get(0);
    TypeMirror bound =
        argument.getKind() == TypeKind.WILDCARD ? bound((WildcardType) argument) : null;
    return Optional.of(bound == null ? argument : bound);
  }

  private static @Nullable TypeMirror bound(WildcardType wildcard) {
    TypeMirror lower = wildcard.getSuperBound();
    return lower != null ? lower : wildcard.getExtendsBound();
  }

  private static Optional<String> whatInsteadOfData(TypeElement type) {
    if (JacksonAnnotations.bindsItself(type)) {
      return Optional.empty();
    }
    if (Mirrors.has(type, FunctionalInterface.class) && !isStream(type.asType())) {
      return Optional.of("a function");
    }
    if (type.getKind() == ElementKind.CLASS
        && type.getNestingKind() == NestingKind.MEMBER
        && !Mirrors.owner(type).getKind().isInterface()
        && !type.getModifiers().contains(Modifier.STATIC)) {
      return Optional.of("an inner class that is not static");
    }
    return lineage(type)
        .flatMap(
            ancestor -> Stream.ofNullable(NOT_DATA.get(ancestor.getQualifiedName().toString())))
        .findFirst();
  }

  private static Stream<TypeElement> lineage(TypeElement type) {
    return Stream.concat(
        Stream.of(type),
        Stream.concat(Stream.of(type.getSuperclass()), type.getInterfaces().stream())
            .filter(parent -> parent.getKind() == TypeKind.DECLARED)
            .flatMap(parent -> lineage(Mirrors.element(parent))));
  }
}
