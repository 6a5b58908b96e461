package dev.podrpc.processor.write;

import static javax.lang.model.element.Modifier.DEFAULT;
import static javax.lang.model.element.Modifier.PUBLIC;

import com.squareup.javapoet.ClassName;
import com.squareup.javapoet.CodeBlock;
import com.squareup.javapoet.MethodSpec;
import com.squareup.javapoet.NameAllocator;
import com.squareup.javapoet.ParameterSpec;
import com.squareup.javapoet.ParameterizedTypeName;
import com.squareup.javapoet.TypeName;
import dev.podrpc.processor.model.MethodModel;
import dev.podrpc.processor.model.ParameterModel;
import dev.podrpc.processor.model.TypeRef;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Writes the forms of one method: a client's call, fallback and delay, or a publisher's event. */
final class CallWriter {
  private static final int LINE_ROOM = 95;

  private final MethodModel method;
  private final Names names;
  private final List<ParameterSpec> parameters = new ArrayList<>();
  private final String continuation;

  CallWriter(MethodModel method, Names names) {
    this.method = method;
    this.names = names;
    NameAllocator scope = new NameAllocator();
    List.of("stub", "fallback", "failure", names.descriptors.simpleName()).forEach(scope::newName);
    for (ParameterModel parameter : method.parameters()) {
      parameters.add(
          ParameterSpec.builder(
                  TypeNames.of(parameter.slot().type()), scope.newName(parameter.name()))
              .addAnnotations(TypeNames.annotations(parameter.slot().annotation()))
              .build());
    }
    continuation = scope.newName("continuation");
  }

  MethodSpec call() {
    return implement(invoke("stub.call" + method.kind()));
  }

  MethodSpec publish() {
    return implement(
        CodeBlock.of(
            method.isVoid() ? "stub.publish($L$L)" : "stub.publishAsync($L$L)",
            names.operation(method),
            spreadArguments(",$W")));
  }

  MethodSpec fallback() {
    // Kotlin cannot override a Java method with a suspend function.
    MethodSpec.Builder fallback =
        method.isSuspend()
            ? start()
                .returns(
                    ParameterizedTypeName.get(
                        ClassName.get(CompletableFuture.class),
                        TypeNames.of(method.futureValue().orElseThrow())))
            : withResult(start());
    return fallback
        .addModifiers(DEFAULT)
        .addParameter(Api.EXCEPTION, "failure")
        .addParameters(parameters)
        .addStatement("throw failure")
        .build();
  }

  boolean canBeDelayed() {
    return method.streamItem().isEmpty() && !method.takesStream();
  }

  MethodSpec delayed() {
    MethodSpec.Builder delayed = start();
    if (method.key().filter(key -> key.session() || !key.usesSharedQueue()).isPresent()) {
      delayed.addJavadoc("Is routed by key, and so refuses any delay but zero.\n");
    }
    return delayed
        .addParameters(parameters)
        .varargs(method.varargs())
        .addStatement("stub.send($L$L)", names.operation(method), spreadArguments(",$W"))
        .build();
  }

  private MethodSpec implement(CodeBlock call) {
    MethodSpec.Builder builder =
        start().addAnnotation(Override.class).addParameters(parameters).varargs(method.varargs());
    if (method.isSuspend()) {
      return builder
          .addParameter(TypeNames.of(method.result().type()), continuation)
          .returns(TypeName.OBJECT)
          .addStatement("return $L", Conversions.await(method, call, continuation))
          .build();
    }
    return withResult(builder)
        .addStatement(
            method.isVoid() ? "$L" : "return $L", Conversions.fromJdk(method.result().type(), call))
        .build();
  }

  /** Left to wrap by itself, a long call would break inside its lambda. */
  private CodeBlock invoke(String call) {
    CodeBlock operation = names.operation(method);
    CodeBlock answer = CodeBlock.of("fallback.$N(failure$L)", method.name(), arguments(",$W"));
    CodeBlock fallback =
        CodeBlock.of(
            "failure -> $L",
            method.isSuspend() ? answer : Conversions.toJdk(method.result().type(), answer));
    CodeBlock oneLine =
        CodeBlock.of("$L($L, $L$L)", call, operation, fallback, spreadArguments(",$W"));
    int qualifier = names.descriptors.packageName().length();
    int start = method.isVoid() ? 0 : "return ".length();
    // JavaPoet holds the end of a line back until the line has ended.
    String text = CodeBlock.of("$L\n", oneLine).toString().strip().replaceAll("\\s+", " ");
    return start + text.length() - qualifier <= LINE_ROOM
        ? oneLine
        : CodeBlock.of("$L(\n$L,\n$L$L)", call, operation, fallback, spreadArguments(",\n"));
  }

  private MethodSpec.Builder start() {
    MethodSpec.Builder builder = MethodSpec.methodBuilder(method.name()).addModifiers(PUBLIC);
    return method.deprecated() ? builder.addAnnotation(Deprecated.class) : builder;
  }

  private MethodSpec.Builder withResult(MethodSpec.Builder builder) {
    return builder
        .addAnnotations(TypeNames.annotations(method.result().annotation()))
        .returns(TypeNames.of(method.result().type()));
  }

  /** The arguments, as the tail of a list that {@code separator} joins them to. */
  private CodeBlock arguments(String separator) {
    CodeBlock list =
        parameters.stream()
            .map(parameter -> CodeBlock.of("$N", parameter))
            .collect(CodeBlock.joining(",$W"));
    return list.isEmpty() ? list : CodeBlock.of(separator + "$L", list);
  }

  /**
   * The arguments as the stub takes them. A lone array would be taken for the whole of the stub's
   * variable arguments.
   */
  private CodeBlock spreadArguments(String separator) {
    List<CodeBlock> list = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      TypeRef type = method.parameters().get(i).slot().type();
      list.add(
          parameters.size() == 1 && type instanceof TypeRef.Array
              ? CodeBlock.of("($T) $N", TypeName.OBJECT, parameters.get(i))
              : Conversions.toJdk(type, CodeBlock.of("$N", parameters.get(i))));
    }
    return list.isEmpty()
        ? CodeBlock.of("")
        : CodeBlock.of(separator + "$L", CodeBlock.join(list, ",$W"));
  }
}
