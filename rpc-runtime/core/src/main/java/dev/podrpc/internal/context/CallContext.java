package dev.podrpc.internal.context;

import dev.podrpc.internal.wire.Text;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * The request that the current thread is working for. The server sets it around a handler, and the
 * client reads it, so that nested calls carry the request's id and keep to its deadline.
 */
public final class CallContext {
  private static final String MDC_KEY = "request_id";
  private static final String ID_PREFIX = UUID.randomUUID().toString().substring(0, 13) + "-";
  private static final AtomicLong IDS = new AtomicLong();
  public static final CallContext NONE =
      new CallContext("", "", Map.of(), Map.of(), Map.of(), RequestLifetime.ENDLESS);
  private static final ThreadLocal<@Nullable CallContext> CURRENT = new ThreadLocal<>();

  private final String caller;
  private final String requestId;
  private final Map<String, String> received;
  private final Map<String, String> added;

  /** What client interceptors have added. They go with the one call that is being intercepted. */
  private final Map<String, String> ofOneCall;

  private final RequestLifetime lifetime;

  private CallContext(
      String caller,
      String requestId,
      Map<String, String> received,
      Map<String, String> added,
      Map<String, String> ofOneCall,
      RequestLifetime lifetime) {
    this.ofOneCall = ofOneCall;
    this.caller = caller;
    this.requestId = requestId;
    this.received = received;
    this.added = added;
    this.lifetime = lifetime;
  }

  /** The context of a request that a pod has received. One that came with no id is given one. */
  public static CallContext ofRequest(
      String caller, String requestId, Map<String, String> headers, RequestLifetime lifetime) {
    return new CallContext(
        caller, requestId.isEmpty() ? newId() : requestId, headers, Map.of(), Map.of(), lifetime);
  }

  /** The current thread's context, which is empty outside a request. */
  public static CallContext current() {
    return Objects.requireNonNullElse(CURRENT.get(), NONE);
  }

  public String caller() {
    return caller;
  }

  public String requestId() {
    return requestId;
  }

  public RequestLifetime lifetime() {
    return lifetime;
  }

  public @Nullable String header(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    return ofOneCall.getOrDefault(key, added.getOrDefault(key, received.get(key)));
  }

  public CallContext withHeader(String name, String value) {
    String key = Headers.name(name);
    Map<String, String> others = new HashMap<>(ofOneCall);
    others.remove(key);
    return new CallContext(
        caller, requestId, received, Headers.with(added, key, value), others, lifetime);
  }

  public CallContext detached() {
    return new CallContext(caller, requestId, received, added, ofOneCall, RequestLifetime.ENDLESS);
  }

  /** The context in which a new call begins, even if an interceptor of another call makes it. */
  public CallContext forNewCall() {
    return ofOneCall.isEmpty()
        ? this
        : new CallContext(caller, requestId, received, added, Map.of(), lifetime);
  }

  /** This context, with the headers that were added since {@code origin} kept to its one call. */
  public CallContext confinedToCallOf(CallContext origin) {
    if (added.equals(origin.added)) {
      return this;
    }
    Map<String, String> lasting = new HashMap<>(origin.added);
    lasting.keySet().retainAll(added.keySet());
    Map<String, String> own = new HashMap<>(added);
    own.entrySet().removeAll(lasting.entrySet());
    own.putAll(ofOneCall);
    return new CallContext(caller, requestId, received, lasting, own, lifetime);
  }

  /**
   * The headers of a call made in this context: all that were added, and those of the received ones
   * that are named.
   */
  public Map<String, String> headersForCall(Set<String> propagated) {
    if (ofOneCall.isEmpty() && (propagated.isEmpty() || received.isEmpty())) {
      return added;
    }
    Map<String, String> all = new HashMap<>(received);
    all.keySet().retainAll(propagated);
    all.putAll(added);
    all.putAll(ofOneCall);
    return all;
  }

  /** The id for a call made in this context: the request's, or the one in the MDC, or a new one. */
  public String idForCall() {
    if (!requestId.isEmpty()) {
      return requestId;
    }
    String logged = MDC.get(MDC_KEY);
    return logged != null && !logged.isEmpty() ? logged : newId();
  }

  /** The instant by which a call made now must end, if there is one. */
  public OptionalLong deadline() {
    return lifetime.deadline();
  }

  /** Runs {@code task} in this context, and then gives the thread its earlier context back. */
  public void run(Runnable task) {
    Runnable leave = enter();
    try {
      task.run();
    } finally {
      leave.run();
    }
  }

  /** As {@link #run}, for a task that has a result. */
  public <T extends @Nullable Object> T get(Supplier<T> task) {
    Runnable leave = enter();
    try {
      return task.get();
    } finally {
      leave.run();
    }
  }

  /** Makes this the thread's context. Returns what gives the thread its earlier context back. */
  public Runnable enter() {
    CallContext outer = CURRENT.get();
    if (this.equals(outer)) {
      return () -> {};
    }
    String outerId = MDC.get(MDC_KEY);
    CURRENT.set(this);
    // Outside a request, the id in the MDC is the user's own, and calls take it.
    if (!requestId.isEmpty() || (outer != null && !outer.requestId.isEmpty())) {
      setLoggedId(requestId.isEmpty() ? null : Text.oneLine(requestId));
    }
    return () -> {
      setLoggedId(outerId);
      CURRENT.set(outer);
    };
  }

  /** Makes this the thread's context until another is installed. */
  public void install() {
    Runnable unused = enter();
  }

  private static void setLoggedId(@Nullable String id) {
    if (id == null) {
      MDC.remove(MDC_KEY);
    } else {
      MDC.put(MDC_KEY, id);
    }
  }

  private static String newId() {
    return ID_PREFIX + Long.toHexString(IDS.incrementAndGet());
  }
}
