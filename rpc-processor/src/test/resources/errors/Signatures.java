package errors;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

@RpcService(queue = "q")
interface Signatures {
  java.io.InputStream download();
  // ^ [podrpc:type-not-json] Signatures.download() uses java.io.InputStream, which cannot be JSON: it is a stream, which is allowed only as a parameter or a result of type Stream<T>, Flow.Publisher<T>, Flux<T>, Multi<T> or Kotlin's Flow<T>. Use a record, a list or a scalar.
  void upload(List<java.io.FileReader> parts);
  // ^ [podrpc:type-not-json] 'parts' of Signatures.upload() uses java.io.FileReader, which cannot be JSON: it is a stream, which is allowed only as a parameter or a result of type Stream<T>, Flow.Publisher<T>, Flux<T>, Multi<T> or Kotlin's Flow<T>. Use a record, a list or a scalar.
  void each(java.util.function.Consumer<String> action);
  // ^ [podrpc:type-not-json] 'action' of Signatures.each() uses java.util.function.Consumer, which cannot be JSON: it is a function. Use a record, a list or a scalar.
  @ServeStale(maxAgeSeconds = 1) java.util.stream.Stream<String> stale();
  // ^ [podrpc:stream-option] Signatures.stale() has @ServeStale, which applies to one result and not to a stream. Remove it.
  @Rpc(unwrap = "a") java.util.concurrent.Flow.Publisher<String> wrapped();
  // ^ [podrpc:stream-option] Signatures.wrapped() has unwrap, which applies to one result and not to a stream. Remove it.
  java.util.concurrent.Future<String> later();
  // ^ [podrpc:type-not-json] Signatures.later() uses java.util.concurrent.Future, which cannot be JSON: it is a future, which is allowed only as a result of type CompletableFuture<T>, CompletionStage<T>, Mono<T> or Uni<T>, or as a suspend function. Use a record, a list or a scalar.
  void await(java.util.concurrent.CompletableFuture<String> value);
  // ^ [podrpc:type-not-json] 'value' of Signatures.await() uses java.util.concurrent.CompletableFuture, which cannot be JSON: it is a future, which is allowed only as a result of type CompletableFuture<T>, CompletionStage<T>, Mono<T> or Uni<T>, or as a suspend function. Use a record, a list or a scalar.
  @SuppressWarnings("rawtypes") java.util.concurrent.CompletableFuture raw();
  // ^ [podrpc:type-not-json] Signatures.raw() uses java.util.concurrent.CompletableFuture, which cannot be JSON: it is a future, which is allowed only as a result of type CompletableFuture<T>, CompletionStage<T>, Mono<T> or Uni<T>, or as a suspend function. Use a record, a list or a scalar.
  void load(Class<?> type);
  // ^ [podrpc:type-not-json] 'type' of Signatures.load() uses java.lang.Class, which cannot be JSON: it is a part of this process. Use a record, a list or a scalar.
  Holder.Inner inner();
  // ^ [podrpc:type-not-json] Signatures.inner() uses errors.Signatures.Holder.Inner, which cannot be JSON: it is an inner class that is not static. Use a record, a list or a scalar.
  <T> T any(T value);
  // ^ [podrpc:method-generic] Signatures.any() has type parameters, so its JSON types are unknown. Use real types.
  void read() throws java.io.IOException, IllegalStateException;
  // ^ [podrpc:checked-exception] Signatures.read() declares the checked exception java.io.IOException, which cannot cross the wire. Remove it, and throw RpcStatusException.

  class Holder {
    class Inner {}

    private record Secret() {}

    @RpcService(queue = "q")
    interface Leaks {
      List<Secret> secrets();
      // ^ [podrpc:type-inaccessible] Leaks.secrets() uses errors.Signatures.Holder.Secret, which code generated in its package cannot see. Make it public.
    }
  }
}
