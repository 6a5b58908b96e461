package dev.podrpc.processor.parse;

import dev.podrpc.processor.model.ClassRef;
import dev.podrpc.processor.model.Slot;
import dev.podrpc.processor.model.TypeRef;
import java.util.Locale;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/** Turns the compiler's types into the model's. {@link TypeRules} says which are allowed. */
final class TypeReader {
  private TypeReader() {}

  static Slot slot(Element declaration, TypeMirror declared, Map<String, TypeRef> arguments) {
    TypeRef type = read(declared, arguments);
    ClassRef annotation = Mirrors.nullable(declaration);
    boolean nullable =
        !(type instanceof TypeRef.Primitive) && (annotation != null || type.nullable() != null);
    // An annotation that targets both declarations and types is written once and seen twice.
    TypeRef leaf = type;
    while (leaf instanceof TypeRef.Array array) {
      leaf = array.component();
    }
    boolean printed = annotation != null && annotation.equals(leaf.nullable());
    return new Slot(type, nullable, printed ? null : annotation);
  }

  static TypeRef read(TypeMirror type, Map<String, TypeRef> arguments) {
    ClassRef nullable = Mirrors.nullable(type);
    return switch (type.getKind()) {
      case DECLARED ->
          new TypeRef.Named(
              Mirrors.classRef(Mirrors.element(type)),
              ((DeclaredType) type)
                  .getTypeArguments().stream().map(argument -> read(argument, arguments)).toList(),
              nullable);
      case ARRAY -> array((ArrayType) type, arguments);
      case WILDCARD -> wildcard((WildcardType) type, arguments);
      case TYPEVAR -> {
        String variable = ((TypeVariable) type).asElement().getSimpleName().toString();
        yield marked(arguments.getOrDefault(variable, TypeRef.Named.OBJECT), nullable);
      }
      default -> new TypeRef.Primitive(keyword(type));
    };
  }

  static String keyword(TypeMirror primitive) {
    return primitive.getKind().name().toLowerCase(Locale.ROOT);
  }

  /** {@code @Nullable byte[]} marks the byte, which cannot be null: its author means the array. */
  private static TypeRef array(ArrayType type, Map<String, TypeRef> arguments) {
    TypeMirror component = type.getComponentType();
    ClassRef nullable = Mirrors.nullable(type);
    if (nullable == null && component.getKind().isPrimitive()) {
      nullable = Mirrors.nullable(component);
    }
    return new TypeRef.Array(read(component, arguments), nullable);
  }

  private static TypeRef wildcard(WildcardType type, Map<String, TypeRef> arguments) {
    TypeMirror lower = type.getSuperBound();
    TypeMirror bound = lower != null ? lower : type.getExtendsBound();
    return new TypeRef.Wildcard(
        bound == null ? TypeRef.Named.OBJECT : read(bound, arguments), lower != null);
  }

  private static TypeRef marked(TypeRef type, @Nullable ClassRef nullable) {
    if (nullable != null && type instanceof TypeRef.Named named) {
      return new TypeRef.Named(named.name(), named.arguments(), nullable);
    }
    if (nullable != null && type instanceof TypeRef.Array array) {
      return new TypeRef.Array(array.component(), nullable);
    }
    return type;
  }
}
