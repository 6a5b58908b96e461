package dev.podrpc.processor.write;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.squareup.javapoet.ClassName;
import com.squareup.javapoet.CodeBlock;
import com.squareup.javapoet.MethodSpec;
import com.squareup.javapoet.ParameterizedTypeName;
import com.squareup.javapoet.TypeName;
import com.squareup.javapoet.TypeSpec;
import dev.podrpc.processor.model.AsyncType;
import dev.podrpc.processor.model.ContractModel;
import dev.podrpc.processor.model.MethodModel;
import dev.podrpc.processor.model.ParameterModel;
import dev.podrpc.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Flow;

/**
 * Writes {@code XServer} or {@code XSubscriber}, whose {@code bind} ties each descriptor to a
 * method of an implementation.
 */
final class ServerWriter {
  /** A compiler recurses once for each link of a chain of calls. */
  private static final int MAX_CHAIN = 50;

  private ServerWriter() {}

  static TypeSpec.Builder write(ContractModel model, Names names) {
    String target = model.events() ? "listener" : "service";
    MethodSpec.Builder bind =
        MethodSpec.methodBuilder("bind")
            .addJavadoc(
                model.events()
                    ? "Returns what {@code RpcRuntime.subscribe} and {@code subscribeEachPod} take.\n"
                    : "Returns what {@code RpcRuntime.serve} takes.\n")
            .addModifiers(PUBLIC, STATIC)
            .returns(Api.BINDING)
            .addParameter(names.contract, target)
            .addStatement("$T.requireNonNull($N, $S)", Objects.class, target, target);
    CodeBlock start = CodeBlock.of("$T.of($T.CONTRACT)", Api.BINDING, names.descriptors);
    List<CodeBlock> handlers =
        model.methods().stream().map(method -> handler(method, names, target)).toList();
    if (handlers.size() <= MAX_CHAIN) {
      bind.addCode("return $L$>$>", start);
      handlers.forEach(handler -> bind.addCode("\n.$L", handler));
      bind.addCode("$<$<;\n");
    } else {
      bind.addStatement("$T binding = $L", Api.BINDING, start);
      handlers.forEach(handler -> bind.addStatement("binding = binding.$L", handler));
      bind.addStatement("return binding");
    }
    return TypeSpec.classBuilder(model.events() ? names.subscriber : names.server)
        .addJavadoc(
            model.events()
                ? "Hands events to an implementation of {@link $T}.\n"
                : "Serves an implementation of {@link $T}.\n",
            names.contract)
        .addModifiers(PUBLIC, FINAL)
        .addMethod(MethodSpec.constructorBuilder().addModifiers(PRIVATE).build())
        .addMethod(bind.build());
  }

  private static CodeBlock handler(MethodModel method, Names names, String target) {
    List<CodeBlock> arguments = new ArrayList<>();
    for (int i = 0; i < method.parameters().size(); i++) {
      arguments.add(argument(method.parameters().get(i), i));
    }
    if (method.isSuspend()) {
      arguments.add(CodeBlock.of("continuation"));
    }
    CodeBlock call =
        CodeBlock.of("$N.$N($L)", target, method.name(), CodeBlock.join(arguments, ",$W"));
    // A future of the JDK's may be shared between requests, so it is left to its handler to cancel.
    boolean cancels =
        method.async().filter(AsyncType::isFuture).flatMap(AsyncType::bridge).isPresent();
    return CodeBlock.of(
        "handle$L($L,$Wargs -> $L)",
        cancels ? "Cancellable" : method.kind(),
        names.operation(method),
        method.isSuspend()
            ? Conversions.launch(call)
            : Conversions.toJdk(method.result().type(), call));
  }

  /** Each argument has exactly its parameter's type, so that no other overload is chosen. */
  private static CodeBlock argument(ParameterModel parameter, int index) {
    TypeRef declared = parameter.slot().type();
    TypeName type =
        parameter.place() instanceof ParameterModel.Items items && Conversions.isForeign(declared)
            ? ParameterizedTypeName.get(
                ClassName.get(Flow.Publisher.class), TypeNames.of(items.item().withoutWildcard()))
            : TypeNames.of(declared);
    return Conversions.fromJdk(
        declared,
        CodeBlock.of(type.isPrimitive() ? "($T) args.get($L)" : "args.<$T>get($L)", type, index));
  }
}
