package dev.podrpc.processor.model;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Java type with no type variable left in it. */
public sealed interface TypeRef {
  /** The type-use annotation that marks this type as nullable, if any. */
  default @Nullable ClassRef nullable() {
    return null;
  }

  /** This type and every type inside it. */
  default Stream<TypeRef> flatten() {
    return Stream.of(this);
  }

  /** This type, or its bound if it is a wildcard. */
  default TypeRef withoutWildcard() {
    return this instanceof Wildcard wildcard ? wildcard.bound() : this;
  }

  /** Whether this is the class of that canonical name, whatever its arguments. */
  default boolean is(String canonicalName) {
    return this instanceof Named named && named.name().canonicalName().equals(canonicalName);
  }

  /** A primitive type, or {@code void}. */
  record Primitive(String keyword) implements TypeRef {}

  /** A class or an interface. */
  record Named(ClassRef name, List<TypeRef> arguments, @Nullable ClassRef nullable)
      implements TypeRef {
    public static final Named OBJECT = new Named(ClassRef.OBJECT, List.of(), null);
    public static final Named VOID =
        new Named(new ClassRef("java.lang", List.of("Void")), List.of(), null);

    @Override
    public Stream<TypeRef> flatten() {
      return Stream.concat(Stream.of(this), arguments.stream().flatMap(TypeRef::flatten));
    }
  }

  /** An array. */
  record Array(TypeRef component, @Nullable ClassRef nullable) implements TypeRef {
    @Override
    public Stream<TypeRef> flatten() {
      return Stream.concat(Stream.of(this), component.flatten());
    }
  }

  /** {@code ? extends bound}, or {@code ? super bound} where {@code lower} is set. */
  record Wildcard(TypeRef bound, boolean lower) implements TypeRef {
    @Override
    public Stream<TypeRef> flatten() {
      return Stream.concat(Stream.of(this), bound.flatten());
    }
  }
}
