package errors;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@RpcService(queue = "q")
interface Streams {
  void two(Stream<String> a, Flow.Publisher<String> b);
  // ^ [podrpc:stream-duplicate] 'b' of Streams.two() is a second stream parameter. Keep one, whose items can be of a sealed type.
  @Rpc("POST /path/{items}") void path(Stream<String> items);
  // ^ [podrpc:stream-misplaced] 'items' of Streams.path() is a stream, whose items follow the request, so it cannot be the path variable {items}. Use another parameter for that.
  @Rpc("POST /query?items") void query(Flow.Publisher<String> items);
  // ^ [podrpc:stream-misplaced] 'items' of Streams.query() is a stream, whose items follow the request, so it cannot be the query key 'items'. Use another parameter for that.
  void body(@Body Stream<String> items, String name);
  // ^ [podrpc:stream-misplaced] 'items' of Streams.body() is a stream, whose items follow the request, so it cannot be the @Body. Use another parameter for that.
  @PerPod void host(@HostId Stream<String> items);
  // ^ [podrpc:stream-misplaced] 'items' of Streams.host() is a stream, whose items follow the request, so it cannot be the @HostId. Use another parameter for that.
  void key(@BreakerKey Stream<String> items);
  // ^ [podrpc:breaker-key-type] 'items' of Streams.key() cannot name a breaker, as its type is java.util.stream.Stream. Use a String, a number, a boolean, a UUID, an enum, a java.time value or a type with @JsonValue.
  void named(@JsonProperty("a") Stream<String> items);
  // ^ [podrpc:jackson-unsupported] 'items' of Streams.named() has @JsonProperty, which has no effect there. Remove it, or move it into the type.
  void sparse(@JsonInclude(JsonInclude.Include.NON_NULL) Stream<String> items);
  // ^ [podrpc:jackson-unsupported] 'items' of Streams.sparse() has @JsonInclude, which has no effect there. Remove it, or move it into the type.
  void absent(@Nullable Stream<String> items);
  // ^ [podrpc:stream-nullable] 'items' of Streams.absent() is a stream, which cannot be null. Remove @Nullable, and pass an empty one.
  @Rpc(idempotent = true) @ServeStale(maxAgeSeconds = 1) int stale(Stream<String> items);
  // ^ [podrpc:stale-with-stream] Streams.stale() has @ServeStale, but takes a stream, so no two calls are known to have the same arguments. Remove @ServeStale.
  @SuppressWarnings("rawtypes") void raw(Stream items);
  // ^ [podrpc:stream-item-unknown] 'items' of Streams.raw() does not say what its items are, so a pod cannot read them. Give their type, as in Stream<String>.
  void wide(Flow.Publisher<? super String> items);
  // ^ [podrpc:stream-item-unknown] 'items' of Streams.wide() does not say what its items are, so a pod cannot read them. Give their type, as in Stream<String>.
  void nothing(Stream<Void> items);
  // ^ [podrpc:type-not-json] 'items' of Streams.nothing() uses java.lang.Void, which cannot be JSON: it is without a value. Use a record, a list or a scalar.
  void nested(Stream<Stream<String>> items);
  // ^ [podrpc:type-not-json] 'items' of Streams.nested() uses java.util.stream.Stream, which cannot be JSON: it is a stream, which is allowed only as a parameter or a result of type Stream<T>, Flow.Publisher<T>, Flux<T>, Multi<T> or Kotlin's Flow<T>. Use a record, a list or a scalar.
  void listed(List<Flow.Publisher<String>> items);
  // ^ [podrpc:type-not-json] 'items' of Streams.listed() uses java.util.concurrent.Flow.Publisher, which cannot be JSON: it is a stream, which is allowed only as a parameter or a result of type Stream<T>, Flow.Publisher<T>, Flux<T>, Multi<T> or Kotlin's Flow<T>. Use a record, a list or a scalar.
  void array(Stream<String>[] items);
  // ^ [podrpc:type-not-json] 'items' of Streams.array() uses java.util.stream.Stream, which cannot be JSON: it is a stream, which is allowed only as a parameter or a result of type Stream<T>, Flow.Publisher<T>, Flux<T>, Multi<T> or Kotlin's Flow<T>. Use a record, a list or a scalar.
  void ints(java.util.stream.IntStream items);
  // ^ [podrpc:type-not-json] 'items' of Streams.ints() uses java.util.stream.IntStream, which cannot be JSON: it is a stream, which is allowed only as a parameter or a result of type Stream<T>, Flow.Publisher<T>, Flux<T>, Multi<T> or Kotlin's Flow<T>. Use a record, a list or a scalar.
  void subtype(java.util.concurrent.SubmissionPublisher<String> items);
  // ^ [podrpc:type-not-json] 'items' of Streams.subtype() uses java.util.concurrent.SubmissionPublisher, which cannot be JSON: it is a stream, which is allowed only as a parameter or a result of type Stream<T>, Flow.Publisher<T>, Flux<T>, Multi<T> or Kotlin's Flow<T>. Use a record, a list or a scalar.
}
