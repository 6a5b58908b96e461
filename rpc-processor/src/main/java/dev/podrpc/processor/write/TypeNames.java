package dev.podrpc.processor.write;

import com.squareup.javapoet.AnnotationSpec;
import com.squareup.javapoet.ArrayTypeName;
import com.squareup.javapoet.ClassName;
import com.squareup.javapoet.CodeBlock;
import com.squareup.javapoet.ParameterizedTypeName;
import com.squareup.javapoet.TypeName;
import com.squareup.javapoet.WildcardTypeName;
import dev.podrpc.processor.model.ClassRef;
import dev.podrpc.processor.model.Slot;
import dev.podrpc.processor.model.TypeRef;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells the model's types: as Java types, and as expressions that describe them at run time. */
final class TypeNames {
  private static final List<TypeName> PRIMITIVES =
      List.of(
          TypeName.VOID,
          TypeName.BOOLEAN,
          TypeName.CHAR,
          TypeName.BYTE,
          TypeName.SHORT,
          TypeName.INT,
          TypeName.LONG,
          TypeName.FLOAT,
          TypeName.DOUBLE);

  private TypeNames() {}

  static ClassName of(ClassRef name) {
    List<String> names = name.simpleNames();
    return ClassName.get(
        name.packageName(), names.get(0), names.stream().skip(1).toArray(String[]::new));
  }

  static TypeName of(TypeRef type) {
    if (type instanceof TypeRef.Named named) {
      ClassName raw = of(named.name()).annotated(annotations(named.nullable()));
      TypeName[] arguments = named.arguments().stream().map(TypeNames::of).toArray(TypeName[]::new);
      return arguments.length == 0 ? raw : ParameterizedTypeName.get(raw, arguments);
    }
    if (type instanceof TypeRef.Array array) {
      return ArrayTypeName.of(of(array.component())).annotated(annotations(array.nullable()));
    }
    if (type instanceof TypeRef.Wildcard wildcard) {
      TypeName bound = of(wildcard.bound());
      return wildcard.lower()
          ? WildcardTypeName.supertypeOf(bound)
          : WildcardTypeName.subtypeOf(bound);
    }
    String keyword = ((TypeRef.Primitive) type).keyword();
    return PRIMITIVES.stream()
        .filter(primitive -> primitive.toString().equals(keyword))
        .findFirst()
        .orElseThrow();
  }

  static List<AnnotationSpec> annotations(@Nullable ClassRef annotation) {
    return Stream.ofNullable(annotation)
        .map(name -> AnnotationSpec.builder(of(name)).build())
        .toList();
  }

  static CodeBlock describe(Slot slot) {
    return describe(slot.type(), slot.nullable());
  }

  static CodeBlock describe(TypeRef type) {
    return describe(type, false);
  }

  static CodeBlock describe(TypeRef type, boolean nullable) {
    if (type instanceof TypeRef.Wildcard wildcard) {
      return describe(wildcard.bound(), nullable);
    }
    CodeBlock present = describePresent(type);
    return nullable || type.nullable() != null
        ? CodeBlock.of("$T.nullable($L)", Api.OPERATION, present)
        : present;
  }

  private static CodeBlock describePresent(TypeRef type) {
    if (type instanceof TypeRef.Named named) {
      CodeBlock raw = CodeBlock.of("$T.class", of(named.name()));
      CodeBlock arguments =
          named.arguments().stream().map(TypeNames::describe).collect(CodeBlock.joining(",$W"));
      return arguments.isEmpty()
          ? raw
          : CodeBlock.of("$T.generic($L,$W$L)", Api.OPERATION, raw, arguments);
    }
    if (type instanceof TypeRef.Array array) {
      return array.component().flatten().allMatch(TypeNames::hasClassLiteral)
          ? CodeBlock.of("$T[].class", of(array.component()))
          : CodeBlock.of("$T.arrayOf($L)", Api.OPERATION, describe(array.component()));
    }
    return CodeBlock.of("$T.class", of(type));
  }

  private static boolean hasClassLiteral(TypeRef type) {
    return type.nullable() == null
        && !(type instanceof TypeRef.Named named && !named.arguments().isEmpty());
  }
}
