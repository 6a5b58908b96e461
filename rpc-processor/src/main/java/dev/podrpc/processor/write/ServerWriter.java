package dev.podrpc.processor.write;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.squareup.javapoet.CodeBlock;
import com.squareup.javapoet.MethodSpec;
import com.squareup.javapoet.TypeName;
import com.squareup.javapoet.TypeSpec;
import dev.podrpc.processor.model.ContractModel;
import dev.podrpc.processor.model.MethodModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes {@code XServer}, whose {@code bind} ties each descriptor to a method of a service. */
final class ServerWriter {
  /** A compiler recurses once for each link of a chain of calls. */
  private static final int MAX_CHAIN = 50;

  private ServerWriter() {}

  static TypeSpec.Builder write(ContractModel model, Names names) {
    MethodSpec.Builder bind =
        MethodSpec.methodBuilder("bind")
            .addJavadoc("Returns what {@code RpcRuntime.serve} takes.\n")
            .addModifiers(PUBLIC, STATIC)
            .returns(Api.BINDING)
            .addParameter(names.contract, "service")
            .addStatement("$T.requireNonNull(service, $S)", Objects.class, "service");
    CodeBlock start = CodeBlock.of("$T.of($T.CONTRACT)", Api.BINDING, names.descriptors);
    List<CodeBlock> handlers =
        model.methods().stream().map(method -> handler(method, names)).toList();
    if (handlers.size() <= MAX_CHAIN) {
      bind.addCode("return $L$>$>", start);
      handlers.forEach(handler -> bind.addCode("\n.$L", handler));
      bind.addCode("$<$<;\n");
    } else {
      bind.addStatement("$T binding = $L", Api.BINDING, start);
      handlers.forEach(handler -> bind.addStatement("binding = binding.$L", handler));
      bind.addStatement("return binding");
    }
    return TypeSpec.classBuilder(names.server)
        .addJavadoc("Serves an implementation of {@link $T}.\n", names.contract)
        .addModifiers(PUBLIC, FINAL)
        .addMethod(MethodSpec.constructorBuilder().addModifiers(PRIVATE).build())
        .addMethod(bind.build());
  }

  private static CodeBlock handler(MethodModel method, Names names) {
    List<CodeBlock> arguments = new ArrayList<>();
    for (int i = 0; i < method.parameters().size(); i++) {
      // Each argument has exactly its parameter's type, so that no other overload is chosen.
      TypeName type = TypeNames.of(method.parameters().get(i).slot().type());
      arguments.add(
          CodeBlock.of(type.isPrimitive() ? "($T) args.get($L)" : "args.<$T>get($L)", type, i));
    }
    String handle = "handle" + method.kind();
    return CodeBlock.of(
        "$L($L,$Wargs -> service.$N($L))",
        handle,
        names.operation(method),
        method.name(),
        CodeBlock.join(arguments, ",$W"));
  }
}
