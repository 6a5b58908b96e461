package dev.podrpc.examples.inference;

import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A pod and a gateway with what production needs around a call: a token, errors, retries and
 * cancellation.
 */
final class Guarded {
  /** The details of the error for a text that is too long. */
  record Limit(int maxLength) {}

  private Guarded() {}

  static RpcRuntime pod(String uri, Predicate<String> isValid) {
    RpcRuntime.Builder builder = RpcRuntime.builder("inference").uri(uri);
    // snippet:check-token
    builder.serverInterceptor(
        call -> {
          if (call.context().header("authorization").filter(isValid).isEmpty()) {
            throw new RpcStatusException(401, "BAD_TOKEN", "The token is missing or wrong.");
          }
          return call.proceed();
        });
    builder.propagateHeaders("tenant");
    // end:check-token
    // snippet:map
    builder.mapException(
        Models.TextTooLong.class,
        e ->
            new RpcStatusException(
                400,
                "INVALID_ARGUMENT",
                "TEXT_TOO_LONG",
                "Shorten the text.",
                List.of(new Limit(Models.MAX_LENGTH))));
    // end:map
    // snippet:limit
    builder.method("Inference.score", MethodPolicy.builder().maxConcurrency(2).build());
    // end:limit
    return builder.build();
  }

  static RpcRuntime gateway(String uri, Supplier<String> token) {
    RpcRuntime.Builder builder = RpcRuntime.builder("gateway").uri(uri);
    // snippet:send-token
    builder.clientInterceptor(
        call -> call.proceed(call.context().withHeader("authorization", token.get())));
    // end:send-token
    // snippet:retry
    builder.method(
        "Inference.*",
        MethodPolicy.builder()
            .timeout(Duration.ofSeconds(10))
            .attempts(3)
            .hedgeAfter(Duration.ofMillis(200))
            .build());
    // end:retry
    return builder.build();
  }

  static Inference.Score scoreFor(String tenant, Inference inference, String text) {
    // snippet:tenant
    return RpcContext.current()
        .withHeader("tenant", tenant)
        .call(() -> scoreWhatFits(inference, text));
    // end:tenant
  }

  private static Inference.Score scoreWhatFits(Inference inference, String text) {
    // snippet:catch
    try {
      return inference.score(Models.STABLE, text);
    } catch (RpcStatusException e) {
      if (!e.reason().equals("TEXT_TOO_LONG")) {
        throw e;
      }
      int maxLength = e.details(Limit.class).get(0).maxLength();
      return inference.score(Models.STABLE, text.substring(0, maxLength));
    }
    // end:catch
  }
}
