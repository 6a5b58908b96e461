package dev.podrpc.internal.wire;

import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** The types that generated code cannot write as class literals. */
public final class Types {
  private Types() {}

  /** A class with type arguments. */
  public record Generic(Class<?> raw, List<Type> arguments) implements Type {}

  /** An array of one of these types. */
  public record Array(Type component) implements Type {}

  /** A type marked {@code @Nullable}. */
  public record OrNull(Type type) implements Type {}

  /** Jackson's form of {@code type}. Adds each part that is marked to {@code nullable}. */
  static JavaType resolve(Type type, TypeFactory factory, Set<JavaType> nullable) {
    if (type instanceof OrNull marked) {
      JavaType resolved = resolve(marked.type(), factory, nullable);
      nullable.add(resolved);
      return resolved;
    }
    if (type instanceof Array array) {
      return factory.constructArrayType(resolve(array.component(), factory, nullable));
    }
    if (type instanceof Generic generic) {
      return factory.constructParametricType(
          generic.raw(),
          generic.arguments().stream()
              .map(argument -> resolve(argument, factory, nullable))
              .toArray(JavaType[]::new));
    }
    return factory.constructType(type);
  }
}
