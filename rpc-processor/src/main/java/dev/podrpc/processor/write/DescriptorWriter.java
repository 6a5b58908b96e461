package dev.podrpc.processor.write;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.STATIC;

import com.squareup.javapoet.CodeBlock;
import com.squareup.javapoet.FieldSpec;
import com.squareup.javapoet.MethodSpec;
import com.squareup.javapoet.ParameterizedTypeName;
import com.squareup.javapoet.TypeName;
import com.squareup.javapoet.TypeSpec;
import dev.podrpc.internal.rules.Defaults;
import dev.podrpc.processor.model.ContractModel;
import dev.podrpc.processor.model.MethodModel;
import dev.podrpc.processor.model.MethodModel.Options;
import dev.podrpc.processor.model.ParameterModel;
import dev.podrpc.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;

/** Writes {@code X_Contract}: the descriptors that the client and the server share. */
final class DescriptorWriter {
  /** Describing a type takes under 60 bytes of code, and a class's initialiser may have 65,535. */
  private static final int MAX_TYPES_IN_INITIALISER = 1000;

  private DescriptorWriter() {}

  static TypeSpec.Builder write(ContractModel model, Names names) {
    TypeSpec.Builder type =
        TypeSpec.classBuilder(names.descriptors)
            .addJavadoc("Describes {@link $T} to the runtime.\n", names.contract)
            .addModifiers(FINAL)
            .addField(
                FieldSpec.builder(Api.CONTRACT, "CONTRACT", STATIC, FINAL)
                    .initializer(describe(model))
                    .build())
            .addMethod(MethodSpec.constructorBuilder().addModifiers(PRIVATE).build());
    boolean large =
        model.methods().stream().flatMap(MethodModel::types).count() > MAX_TYPES_IN_INITIALISER;
    for (MethodModel method : model.methods()) {
      TypeName operation = ParameterizedTypeName.get(Api.OPERATION, valueType(method));
      CodeBlock initializer = describe(method, model.events() ? "event" : "operation");
      if (large) {
        MethodSpec factory =
            MethodSpec.methodBuilder("describe_" + names.constant(method))
                .addModifiers(PRIVATE, STATIC)
                .returns(operation)
                .addCode("return $L;\n", initializer)
                .build();
        type.addMethod(factory);
        initializer = CodeBlock.of("$N()", factory);
      }
      type.addField(
          FieldSpec.builder(operation, names.constant(method), STATIC, FINAL)
              .initializer(initializer)
              .build());
    }
    return type;
  }

  private static CodeBlock describe(ContractModel model) {
    String name = model.name().simpleName();
    return model.events()
        ? CodeBlock.of("$T.ofEvents($S,$W$S)", Api.CONTRACT, name, model.queue())
        : CodeBlock.of(
            "$T.of($S,$W$S,$W$S$L)",
            Api.CONTRACT,
            name,
            model.queue(),
            model.podQueue(),
            encodingArgument(model));
  }

  private static CodeBlock encodingArgument(ContractModel model) {
    return model.encoding().equals("JSON")
        ? CodeBlock.of("")
        : CodeBlock.of(",$W$T.$L", Api.ENCODING, model.encoding());
  }

  private static TypeName valueType(MethodModel method) {
    TypeRef value = method.futureValue().or(method::streamItem).orElse(method.result().type());
    if (value instanceof TypeRef.Wildcard wildcard) {
      value = wildcard.lower() ? TypeRef.Named.OBJECT : wildcard.bound();
    }
    return TypeNames.of(value).box();
  }

  private static CodeBlock describe(MethodModel method, String kind) {
    List<CodeBlock> steps = new ArrayList<>();
    steps.add(CodeBlock.of("$L($S, $S)", kind, method.name(), method.route()));
    for (ParameterModel parameter : method.parameters()) {
      steps.add(describe(parameter));
      if (parameter.required()) {
        steps.add(CodeBlock.of("required()"));
      }
      if (!parameter.aliases().isEmpty()) {
        steps.add(
            CodeBlock.of(
                "aliases($L)",
                parameter.aliases().stream()
                    .map(alias -> CodeBlock.of("$S", alias))
                    .collect(CodeBlock.joining(",$W"))));
      }
      ParameterModel.Key key = parameter.key();
      if (key != null) {
        steps.add(
            CodeBlock.of(key.session() ? "sessionKey($L)" : "poolKey($L)", key.usesSharedQueue()));
      }
      if (parameter.breakerKey()) {
        steps.add(CodeBlock.of("breakerPerValue()"));
      }
    }
    addOptions(method.options(), steps);
    CodeBlock result =
        method
            .futureValue()
            .or(method::streamItem)
            .map(value -> TypeNames.describe(value, method.hasNullableValue()))
            .orElseGet(() -> TypeNames.describe(method.result()));
    steps.add(
        CodeBlock.of(method.streamItem().isPresent() ? "streams($L)" : "returns($L)", result));
    return CodeBlock.of("CONTRACT$>$>\n.$L$<$<", CodeBlock.join(steps, "\n."));
  }

  private static CodeBlock describe(ParameterModel parameter) {
    CodeBlock type = TypeNames.describe(parameter.slot());
    ParameterModel.Place place = parameter.place();
    if (place instanceof ParameterModel.Path path) {
      return CodeBlock.of("path($S, $L)", path.variable(), type);
    }
    if (place instanceof ParameterModel.Query query) {
      return CodeBlock.of("query($L, $S, $L)", query.position(), query.key(), type);
    }
    if (place instanceof ParameterModel.Items items) {
      return CodeBlock.of(
          items.publisher() ? "publisherOf($L)" : "streamOf($L)", TypeNames.describe(items.item()));
    }
    if (place instanceof ParameterModel.Field field) {
      return field.include() == null
          ? CodeBlock.of("field($S, $L)", field.key(), type)
          : CodeBlock.of("field($S, $L,$W$T.$L)", field.key(), type, Api.INCLUDE, field.include());
    }
    return CodeBlock.of(place instanceof ParameterModel.Body ? "body($L)" : "hostId($L)", type);
  }

  private static void addOptions(Options options, List<CodeBlock> steps) {
    if (options.timeoutMillis() != Defaults.TIMEOUT_MILLIS) {
      steps.add(CodeBlock.of("timeoutMillis($L)", options.timeoutMillis()));
    }
    if (options.idempotent()) {
      steps.add(CodeBlock.of("idempotent()"));
    }
    if (options.mayStartSilent()) {
      steps.add(CodeBlock.of("mayStartSilent()"));
    }
    if (!options.unwrap().isEmpty()) {
      steps.add(CodeBlock.of("unwrap($S)", options.unwrap()));
    }
    if (options.breakerPerMethod()) {
      steps.add(CodeBlock.of("breakerPerMethod()"));
    }
    if (options.staleSeconds() > 0) {
      steps.add(CodeBlock.of("serveStale($L)", options.staleSeconds()));
    }
  }
}
