package dev.podrpc.processor.write;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.squareup.javapoet.MethodSpec;
import com.squareup.javapoet.ParameterizedTypeName;
import com.squareup.javapoet.TypeName;
import com.squareup.javapoet.TypeSpec;
import dev.podrpc.processor.model.ContractModel;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** Writes {@code XClient}, with its views and its nested {@code Fallback} and {@code Delayed}. */
final class ClientWriter {
  private static final TypeName STUB = ParameterizedTypeName.get(Api.STUB, Api.EXCEPTION);

  private final ContractModel model;
  private final Names names;
  private final List<CallWriter> calls;

  ClientWriter(ContractModel model, Names names) {
    this.model = model;
    this.names = names;
    this.calls = model.methods().stream().map(method -> new CallWriter(method, names)).toList();
  }

  TypeSpec.Builder write() {
    TypeSpec.Builder client =
        TypeSpec.classBuilder(names.client)
            .addJavadoc("Calls {@link $T} over the broker. It is thread-safe.\n", names.contract)
            .addModifiers(PUBLIC) // Not final, since Spring's advice makes a subclass.
            .addSuperinterface(names.contract)
            .addField(STUB, "stub", PRIVATE, FINAL)
            .addField(names.fallback, "fallback", PRIVATE, FINAL)
            .addMethod(publicConstructor())
            .addMethod(viewConstructor())
            .addMethods(calls.stream().map(CallWriter::call).toList());
    if (model.hasHostIds()) {
      client.addMethod(ping(String.class, "hostId"));
    }
    if (model.hasUuidHostIds()) {
      client.addMethod(ping(UUID.class, "hostId == null ? \"\" : hostId.toString()"));
    }
    return client.addMethods(views()).addType(fallback()).addType(delayed());
  }

  private MethodSpec publicConstructor() {
    MethodSpec.Builder constructor =
        MethodSpec.constructorBuilder()
            .addJavadoc("Makes a client that shares the runtime's connections and breakers.\n")
            .addModifiers(PUBLIC)
            .addParameter(Api.RUNTIME, "runtime")
            .addStatement(
                "this(runtime.stub($T.CONTRACT), new $T() {})", names.descriptors, names.fallback);
    if (model.context().injectable()) {
      constructor.addAnnotation(Api.INJECT);
    }
    return constructor.build();
  }

  private MethodSpec viewConstructor() {
    return MethodSpec.constructorBuilder()
        .addModifiers(PRIVATE)
        .addParameter(STUB, "stub")
        .addParameter(names.fallback, "fallback")
        .addStatement("this.stub = stub")
        .addStatement("this.fallback = fallback")
        .build();
  }

  private static MethodSpec ping(Class<?> hostIdType, String asText) {
    return MethodSpec.methodBuilder("ping")
        .addJavadoc("Throws unless that pod answers.\n")
        .addModifiers(PUBLIC)
        .addParameter(hostIdType, "hostId")
        .addStatement("stub.ping($L)", asText)
        .build();
  }

  private List<MethodSpec> views() {
    return List.of(
        MethodSpec.methodBuilder("withTimeout")
            .addJavadoc("Returns a view whose calls all have this timeout.\n")
            .addModifiers(PUBLIC)
            .returns(names.client)
            .addParameter(Duration.class, "timeout")
            .addStatement("return new $T(stub.withTimeout(timeout), fallback)", names.client)
            .build(),
        MethodSpec.methodBuilder("withFallback")
            .addJavadoc("Returns a view that asks the fallback when a target cannot answer.\n")
            .addModifiers(PUBLIC)
            .returns(names.client)
            .addParameter(names.fallback, "fallback")
            .addStatement(
                "return new $T(stub,$W$T.requireNonNull(fallback, $S))",
                names.client,
                Objects.class,
                "fallback")
            .build(),
        MethodSpec.methodBuilder("after")
            .addJavadoc(
                """
                Returns a view whose requests the broker holds for this delay, of at most 7 days.

                <p>Once a method of the view has returned, its request does not run early. If the broker
                crashes, an idempotent request still runs, perhaps twice. Any other runs at most once, and
                the pod logs it if it is dropped. A per-pod request is lost if its pod is not connected when
                it falls due. The manual's guarantees have the limits.

                <p>With a delay of zero, a request goes straight to its queue, and fails if there is none.
                """)
            .addModifiers(PUBLIC)
            .returns(names.delayed)
            .addParameter(Duration.class, "delay")
            .addStatement("return new $T(stub.after(delay))", names.delayed)
            .build());
  }

  private TypeSpec fallback() {
    return TypeSpec.interfaceBuilder(names.fallback)
        .addJavadoc("Answers in a target's place. A method that is not overridden rethrows.\n")
        .addModifiers(PUBLIC)
        .addMethods(calls.stream().map(CallWriter::fallback).toList())
        .build();
  }

  private TypeSpec delayed() {
    return TypeSpec.classBuilder(names.delayed)
        .addJavadoc("Sends requests that run later. Each returns once the broker has it.\n")
        .addModifiers(PUBLIC, STATIC, FINAL)
        .addField(STUB, "stub", PRIVATE, FINAL)
        .addMethod(
            MethodSpec.constructorBuilder()
                .addModifiers(PRIVATE)
                .addParameter(STUB, "stub")
                .addStatement("this.stub = stub")
                .build())
        .addMethods(
            calls.stream().filter(CallWriter::canBeDelayed).map(CallWriter::delayed).toList())
        .build();
  }
}
