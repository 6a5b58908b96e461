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
      new CallContext("", "", Map.of(), Map.of(), RequestLifetime.ENDLESS);
  private static final ThreadLocal<@Nullable CallContext> CURRENT = new ThreadLocal<>();

  private final String caller;
  private final String requestId;
  private final Map<String, String> received;
  private final Map<String, String> added;
  private final RequestLifetime lifetime;

  private CallContext(
      String caller,
      String requestId,
      Map<String, String> received,
      Map<String, String> added,
      RequestLifetime lifetime) {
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
        caller, requestId.isEmpty() ? newId() : requestId, headers, Map.of(), lifetime);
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
    return added.getOrDefault(key, received.get(key));
  }

  public CallContext withHeader(String name, String value) {
    return new CallContext(
        caller, requestId, received, Headers.with(added, Headers.name(name), value), lifetime);
  }

  public CallContext detached() {
    return new CallContext(caller, requestId, received, added, RequestLifetime.ENDLESS);
  }

  /**
   * The headers of a call made in this context: all that were added, and those of the received ones
   * that are named.
   */
  public Map<String, String> headersForCall(Set<String> propagated) {
    if (propagated.isEmpty() || received.isEmpty()) {
      return added;
    }
    Map<String, String> all = new HashMap<>(received);
    all.keySet().retainAll(propagated);
    all.putAll(added);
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
