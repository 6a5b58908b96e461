package dev.podrpc.internal.telemetry;

import static java.util.Objects.requireNonNull;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns observations into spans of the global OpenTelemetry. Only this class names that library.
 */
@SuppressWarnings(
    "MustBeClosedChecker") // A scope is opened by one call, and closed by a later one.
final class OpenTelemetrySpans implements ObservationHandler<Observation.Context> {
  /**
   * The Java agent traces the AMQP client too, and replaces a message's trace headers with those of
   * the thread that writes it. So each header also travels under a name that the agent leaves
   * alone.
   */
  private static final String SAFE_PREFIX = "podrpc-trace-";

  private static final ThreadLocal<Deque<Scope>> SCOPES = ThreadLocal.withInitial(ArrayDeque::new);

  /** Adds this thread's OpenTelemetry context to a trace. */
  static Trace around(Trace observed) {
    Context trace = Context.current();
    return () -> {
      Runnable leave = observed.enter();
      Scope scope = trace.makeCurrent();
      return () -> {
        scope.close();
        leave.run();
      };
    };
  }

  /** The registry may be the application's, with observations of its own. */
  @Override
  public boolean supportsContext(Observation.Context call) {
    return (call instanceof SenderContext || call instanceof ReceiverContext)
        && String.valueOf(call.getName()).startsWith("podrpc.");
  }

  @Override
  public void onStart(Observation.Context call) {
    if (call.containsKey(Context.class)) {
      return; // Another runtime shares the registry, and has started the span.
    }
    // It is looked up late, since asking for it before the application has set it would fix a
    // no-op.
    OpenTelemetry otel = GlobalOpenTelemetry.get();
    if (call instanceof SenderContext<?> sent) {
      inject(otel, start(otel, call, sent.getKind().name(), Context.current()), sent);
    } else if (call instanceof ReceiverContext<?> received) {
      start(otel, call, received.getKind().name(), extract(otel, received));
    }
  }

  @Override
  public void onScopeOpened(Observation.Context call) {
    SCOPES.get().push(traceOf(call).makeCurrent());
  }

  @Override
  public void onScopeClosed(Observation.Context call) {
    Scope scope = SCOPES.get().poll();
    if (scope != null) {
      scope.close();
    }
  }

  @Override
  public void onStop(Observation.Context call) {
    Span span = Span.fromContext(traceOf(call));
    call.getAllKeyValues().forEach(each -> span.setAttribute(each.getKey(), each.getValue()));
    if (call.getHighCardinalityKeyValue(Telemetry.ERROR_TYPE) != null) {
      span.setStatus(StatusCode.ERROR);
    }
    if (call.getError() != null) {
      span.recordException(call.getError());
    }
    span.end();
  }

  private static Context traceOf(Observation.Context call) {
    return call.getRequired(Context.class);
  }

  private static Context start(
      OpenTelemetry otel, Observation.Context call, String kind, Context parent) {
    String method = requireNonNull(call.getHighCardinalityKeyValue(Telemetry.METHOD)).getValue();
    Context trace =
        parent.with(
            otel.getTracer("dev.podrpc")
                .spanBuilder(method)
                .setAttribute(Telemetry.SYSTEM, "podrpc")
                .setAttribute(Telemetry.METHOD, method)
                .setSpanKind(SpanKind.valueOf(kind))
                .setParent(parent)
                .startSpan());
    call.put(Context.class, trace);
    return trace;
  }

  private static <C> void inject(OpenTelemetry otel, Context trace, SenderContext<C> sent) {
    otel.getPropagators()
        .getTextMapPropagator()
        .inject(
            trace,
            sent.getCarrier(),
            (carrier, name, value) -> {
              sent.getSetter().set(carrier, name, value);
              sent.getSetter().set(carrier, SAFE_PREFIX + name, value);
            });
  }

  private static <C> Context extract(OpenTelemetry otel, ReceiverContext<C> received) {
    C request = requireNonNull(received.getCarrier());
    TextMapGetter<C> headers =
        new TextMapGetter<>() {
          @Override
          public Iterable<String> keys(C carrier) {
            return List.of();
          }

          @Override
          public @Nullable String get(@Nullable C carrier, String name) {
            String safe = received.getGetter().get(request, SAFE_PREFIX + name);
            return safe != null ? safe : received.getGetter().get(request, name);
          }
        };
    return otel.getPropagators().getTextMapPropagator().extract(Context.root(), request, headers);
  }
}
