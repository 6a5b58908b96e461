package dev.podrpc.processor.model;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types in which a contract can have a result that comes later, or a stream. */
public enum AsyncType {
  COMPLETABLE_FUTURE("java.util.concurrent.CompletableFuture", Shape.FUTURE, null),
  COMPLETION_STAGE("java.util.concurrent.CompletionStage", Shape.FUTURE, null),
  MONO("reactor.core.publisher.Mono", Shape.FUTURE, Bridges.REACTOR),
  UNI("io.smallrye.mutiny.Uni", Shape.FUTURE, Bridges.MUTINY),
  /** The last parameter of a Kotlin suspend function, which stands for its result. */
  CONTINUATION("kotlin.coroutines.Continuation", Shape.FUTURE, Bridges.KOTLIN),
  STREAM("java.util.stream.Stream", Shape.STREAM, null),
  PUBLISHER("java.util.concurrent.Flow.Publisher", Shape.PUBLISHER, null),
  FLUX("reactor.core.publisher.Flux", Shape.PUBLISHER, Bridges.REACTOR),
  MULTI("io.smallrye.mutiny.Multi", Shape.PUBLISHER, Bridges.MUTINY),
  KOTLIN_FLOW("kotlinx.coroutines.flow.Flow", Shape.PUBLISHER, Bridges.KOTLIN);

  /** Which of the JDK's types the runtime sees. */
  public enum Shape {
    FUTURE,
    STREAM,
    PUBLISHER
  }

  /** The classes that convert another library's types to and from the JDK's. */
  public static final class Bridges {
    public static final ClassRef KOTLIN =
        new ClassRef("dev.podrpc.kotlin", List.of("KotlinBridge"));
    static final ClassRef REACTOR = new ClassRef("dev.podrpc.generated", List.of("ReactorBridge"));
    static final ClassRef MUTINY = new ClassRef("dev.podrpc.generated", List.of("MutinyBridge"));

    private Bridges() {}
  }

  private final String canonicalName;
  private final Shape shape;

  @SuppressWarnings("ImmutableEnumChecker") // Its list is an immutable one.
  private final @Nullable ClassRef bridge;

  AsyncType(String canonicalName, Shape shape, @Nullable ClassRef bridge) {
    this.canonicalName = canonicalName;
    this.shape = shape;
    this.bridge = bridge;
  }

  public static Optional<AsyncType> named(String canonicalName) {
    return Stream.of(values()).filter(each -> each.canonicalName.equals(canonicalName)).findAny();
  }

  public static Optional<AsyncType> of(TypeRef type) {
    return Stream.of(values()).filter(each -> type.is(each.canonicalName)).findAny();
  }

  public Shape shape() {
    return shape;
  }

  public boolean isFuture() {
    return shape == Shape.FUTURE;
  }

  /** Empty for the JDK's own types. */
  public Optional<ClassRef> bridge() {
    return Optional.ofNullable(bridge);
  }
}
