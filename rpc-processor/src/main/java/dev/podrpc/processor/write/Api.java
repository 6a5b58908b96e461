package dev.podrpc.processor.write;

import com.squareup.javapoet.ClassName;

/** The types that generated code is written against. The processor does not depend on them. */
final class Api {
  static final ClassName RUNTIME = ClassName.get("dev.podrpc", "RpcRuntime");
  static final ClassName EXCEPTION = ClassName.get("dev.podrpc", "RpcException");
  static final ClassName BINDING = ClassName.get("dev.podrpc.generated", "Binding");
  static final ClassName CONTRACT = ClassName.get("dev.podrpc.generated", "Contract");
  static final ClassName OPERATION = ClassName.get("dev.podrpc.generated", "Operation");
  static final ClassName STUB = ClassName.get("dev.podrpc.generated", "Stub");
  static final ClassName ENCODING = ClassName.get("dev.podrpc.annotation", "Encoding");
  static final ClassName INJECT = ClassName.get("jakarta.inject", "Inject");
  static final ClassName NULL_MARKED = ClassName.get("org.jspecify.annotations", "NullMarked");
  static final ClassName INCLUDE =
      ClassName.get("com.fasterxml.jackson.annotation", "JsonInclude", "Include");

  private Api() {}
}
