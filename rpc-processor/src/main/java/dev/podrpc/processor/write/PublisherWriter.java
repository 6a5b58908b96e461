package dev.podrpc.processor.write;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;

import com.squareup.javapoet.MethodSpec;
import com.squareup.javapoet.ParameterizedTypeName;
import com.squareup.javapoet.TypeSpec;
import dev.podrpc.processor.model.ContractModel;

/** Writes {@code XPublisher}. */
final class PublisherWriter {
  private PublisherWriter() {}

  static TypeSpec.Builder write(ContractModel model, Names names) {
    MethodSpec.Builder constructor =
        MethodSpec.constructorBuilder()
            .addJavadoc("Makes a publisher that shares the runtime's connections.\n")
            .addModifiers(PUBLIC)
            .addParameter(Api.RUNTIME, "runtime")
            .addStatement("this.stub = runtime.stub($T.CONTRACT)", names.descriptors);
    if (model.context().injectable()) {
      constructor.addAnnotation(Api.INJECT);
    }
    return TypeSpec.classBuilder(names.publisher)
        .addJavadoc(
            """
            Publishes the events of {@link $T}. It is thread-safe.

            <p>A method, or its future, ends when the broker has confirmed the event.
            """,
            names.contract)
        .addModifiers(PUBLIC) // Not final, since Spring's advice makes a subclass.
        .addSuperinterface(names.contract)
        .addField(ParameterizedTypeName.get(Api.STUB, Api.EXCEPTION), "stub", PRIVATE, FINAL)
        .addMethod(constructor.build())
        .addMethods(
            model.methods().stream()
                .map(method -> new CallWriter(method, names).publish())
                .toList());
  }
}
