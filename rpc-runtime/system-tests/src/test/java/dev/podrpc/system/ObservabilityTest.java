package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.rig.Peer;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.PropagatingReceiverTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ObservabilityTest extends LabTest {
  private final List<SpanData> spans = new CopyOnWriteArrayList<>();

  @Test
  void oneTraceRunsThroughTheCallerTheServiceAndItsNestedCall() {
    UnaryOperator<RpcRuntime.Builder> traced = options -> options.observationRegistry(tracing());
    LabClient nested = new LabClient(caller(traced));
    pod("a", text -> text.equals("outer") ? nested.session("a", "inner") : text, traced);

    new LabClient(caller(traced)).work("outer");

    Map<String, SpanData> byParent =
        spans.stream().collect(Collectors.toMap(SpanData::getParentSpanId, span -> span));
    Stream<SpanData> chain =
        Stream.iterate(
            byParent.get("0".repeat(16)), Objects::nonNull, span -> byParent.get(span.getSpanId()));
    assertThat(chain.map(span -> span.getKind() + " " + span.getName()))
        .containsExactly(
            "CLIENT Lab.work", "SERVER Lab.work", "CLIENT Lab.session", "SERVER Lab.session");
    assertThat(spans).extracting(SpanData::getTraceId).containsOnly(spans.get(0).getTraceId());
  }

  @Test
  void spansHaveTheAttributesOfTheRpcConventionsAndNameThePod() {
    UnaryOperator<RpcRuntime.Builder> traced = options -> options.observationRegistry(tracing());
    pod(
        "a",
        text -> {
          throw new RpcStatusException(404, "NONE", "");
        },
        traced);

    fails(1, RpcStatusException.class, () -> new LabClient(caller(traced)).work("x"));

    Map<String, String> both =
        Map.of("rpc.system.name", "podrpc", "rpc.method", "Lab/work", "rpc.status_code", "404");
    assertThat(attributesOf(spans.get(0)))
        .containsAllEntriesOf(both)
        .doesNotContainKey("error.type");
    assertThat(attributesOf(spans.get(1)))
        .containsAllEntriesOf(both)
        .containsEntry("error.type", "404")
        .containsEntry("podrpc.pod", "a")
        .containsKey("podrpc.waited_ms");
  }

  @Test
  void theGlobalOpenTelemetryGetsOneTraceThroughCallbacksAndHandlers() {
    OpenTelemetrySdk otel =
        OpenTelemetrySdk.builder()
            .setTracerProvider(provider())
            .setPropagators(ContextPropagators.create(W3CTraceContextPropagator.getInstance()))
            .buildAndRegisterGlobal();
    rig.<AutoCloseable>own(GlobalOpenTelemetry::resetForTest);
    UnaryOperator<RpcRuntime.Builder> traced = options -> options.openTelemetry(true);
    LabClient lab = new LabClient(caller(traced)).withTimeout(LONG);
    pod(
        "a",
        text -> text.equals("outer") ? lab.session("a", "inner") : gate.holdSome(text),
        traced);

    Span root = otel.getTracer("test").spanBuilder("root").startSpan();
    CompletableFuture<String> done;
    try (Scope unused = root.makeCurrent()) {
      done = lab.echoLater("hold").thenCompose(first -> lab.workLater("outer"));
    }
    gate.close();
    done.join();
    root.end();

    Map<String, String> names =
        spans.stream()
            .collect(
                Collectors.toMap(
                    SpanData::getSpanId, span -> span.getKind() + " " + span.getName()));
    assertThat(spans)
        .map(span -> names.get(span.getParentSpanId()) + " > " + names.get(span.getSpanId()))
        .containsExactlyInAnyOrder(
            "null > INTERNAL root",
            "INTERNAL root > CLIENT Lab/echoLater",
            "CLIENT Lab/echoLater > SERVER Lab/echoLater",
            "INTERNAL root > CLIENT Lab/workLater",
            "CLIENT Lab/workLater > SERVER Lab/workLater",
            "SERVER Lab/workLater > CLIENT Lab/session",
            "CLIENT Lab/session > SERVER Lab/session");
    assertThat(meters.find("podrpc.client.calls").timers()).hasSize(3);
  }

  @Test
  void aTraceShowsEachAttempt() {
    ObservationRegistry registry = tracing();
    LabClient lab =
        new LabClient(
            caller(
                options ->
                    options
                        .observationRegistry(registry)
                        .method("*", MethodPolicy.builder().attempts(3).build())));

    io.micrometer.observation.Observation.createNotStarted(
            "outer",
            () -> {
              var context =
                  new io.micrometer.observation.transport.SenderContext<String>(
                      (carrier, key, value) -> {});
              context.setCarrier("");
              return context;
            },
            registry)
        .observe(() -> failureOf(lab.sessionLater("gone", "x")));

    assertThat(spans)
        .filteredOn(span -> span.getName().equals("Lab.sessionLater"))
        .hasSize(3)
        .extracting(SpanData::getTraceId)
        .containsOnly(spans.get(0).getTraceId());
  }

  @Test
  void theTraceCrossesTheBrokerAsAW3cHeader() {
    Peer.Requests requests = rig.peer().listen(Lab.QUEUE);

    CompletableFuture<String> call =
        new LabClient(caller(options -> options.observationRegistry(tracing()))).workLater("x");

    assertThat(requests.next().getProperties().getHeaders().get("traceparent").toString())
        .matches("00-\\p{XDigit}{32}-\\p{XDigit}{16}-0.");
    assertThat(call.cancel(true)).isTrue();
  }

  @Test
  void timersAreTaggedByServiceMethodAndOutcomeAndNeverByWhatACallerSends() {
    pod(
        "a",
        text -> {
          if (text.equals("bad")) {
            throw new RpcStatusException(404, "NONE", "");
          }
          return text;
        });
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller);

    many(3, i -> lab.item("item " + i));
    fails(1, RpcStatusException.class, () -> lab.item("bad"));
    fails(1, TargetUnavailableException.class, () -> lab.session("gone", "x"));
    many(3, i -> caller.sendRequest(RpcRequest.of(Lab.QUEUE, "GET", "/unknown/" + i)));

    assertThat(meters.scrape().lines().filter(line -> line.contains("_calls_seconds_count")))
        .containsExactlyInAnyOrder(
            "podrpc_client_calls_seconds_count{error=\"none\",method=\"item\",outcome=\"success\",service=\"Lab\"} 3",
            "podrpc_client_calls_seconds_count{error=\"RpcStatusException\",method=\"item\",outcome=\"client_error\",service=\"Lab\"} 1",
            "podrpc_client_calls_seconds_count{error=\"TargetUnavailableException\",method=\"session\",outcome=\"target_unavailable\",service=\"Lab\"} 1",
            "podrpc_client_calls_seconds_count{error=\"none\",method=\"sendRequest\",outcome=\"client_error\",service=\"RpcRuntime\"} 3",
            "podrpc_server_calls_seconds_count{error=\"none\",method=\"item\",outcome=\"success\",service=\"Lab\"} 3",
            "podrpc_server_calls_seconds_count{error=\"none\",method=\"item\",outcome=\"client_error\",service=\"Lab\"} 1");
  }

  private static Map<String, String> attributesOf(SpanData span) {
    return span.getAttributes().asMap().entrySet().stream()
        .collect(
            Collectors.toMap(each -> each.getKey().getKey(), each -> each.getValue().toString()));
  }

  private SdkTracerProvider provider() {
    SpanExporter exporter =
        new SpanExporter() {
          @Override
          public CompletableResultCode export(Collection<SpanData> ended) {
            spans.addAll(ended);
            return flush();
          }

          @Override
          public CompletableResultCode flush() {
            return CompletableResultCode.ofSuccess();
          }

          @Override
          public CompletableResultCode shutdown() {
            return flush();
          }
        };
    return SdkTracerProvider.builder()
        .addSpanProcessor(SimpleSpanProcessor.create(exporter))
        .build();
  }

  private ObservationRegistry tracing() {
    Tracer otel = provider().get("test");
    OtelTracer tracer = new OtelTracer(otel, new OtelCurrentTraceContext(), event -> {});
    OtelPropagator propagator =
        new OtelPropagator(
            ContextPropagators.create(W3CTraceContextPropagator.getInstance()), otel);
    ObservationRegistry registry = ObservationRegistry.create();
    registry
        .observationConfig()
        .observationHandler(
            new ObservationHandler.FirstMatchingCompositeObservationHandler(
                new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                new PropagatingReceiverTracingObservationHandler<>(tracer, propagator)));
    return registry;
  }
}
