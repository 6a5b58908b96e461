package dev.podrpc.processor.write;

import com.squareup.javapoet.ClassName;
import com.squareup.javapoet.CodeBlock;
import dev.podrpc.processor.model.AsyncType;
import dev.podrpc.processor.model.MethodModel;
import dev.podrpc.processor.model.TypeRef;

/**
 * Writes the conversions between the asynchronous types of other libraries and the JDK's, which are
 * all that the runtime knows. An expression of any other type is left as it is.
 */
final class Conversions {
  private static final ClassName KOTLIN = TypeNames.of(AsyncType.Bridges.KOTLIN);

  private Conversions() {}

  static boolean isForeign(TypeRef type) {
    return AsyncType.of(type).flatMap(AsyncType::bridge).isPresent();
  }

  static CodeBlock toJdk(TypeRef declared, CodeBlock value) {
    return convert(declared, "$T.to$L($L)", value);
  }

  /** {@code value} is evaluated for each subscriber. */
  static CodeBlock fromJdk(TypeRef declared, CodeBlock value) {
    return convert(declared, "$T.from$L(() -> $L)", value);
  }

  /** The body of a suspend function that waits for a future. */
  static CodeBlock await(MethodModel method, CodeBlock future, String continuation) {
    boolean isUnit = method.futureValue().orElseThrow().equals(TypeRef.Named.VOID);
    return CodeBlock.of(
        "$T.$L($L,$W$N)", KOTLIN, isUnit ? "awaitUnit" : "await", future, continuation);
  }

  /** The future of a call of a suspend function, whose last argument is {@code continuation}. */
  static CodeBlock launch(CodeBlock call) {
    return CodeBlock.of("$T.launch(continuation -> $L)", KOTLIN, call);
  }

  private static CodeBlock convert(TypeRef declared, String format, CodeBlock value) {
    return AsyncType.of(declared)
        .flatMap(
            type ->
                type.bridge()
                    .map(
                        bridge ->
                            CodeBlock.of(
                                format,
                                TypeNames.of(bridge),
                                type.isFuture() ? "Future" : "Publisher",
                                value)))
        .orElse(value);
  }
}
