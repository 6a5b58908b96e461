package dev.podrpc.internal.context;

import dev.podrpc.internal.wire.Text;
import java.util.Objects;
import java.util.OptionalLong;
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
  private static final CallContext NONE =
      new CallContext("", new RequestLifetime(OptionalLong.empty()));
  private static final ThreadLocal<@Nullable CallContext> CURRENT = new ThreadLocal<>();

  private final String requestId;
  private final RequestLifetime lifetime;

  private CallContext(String requestId, RequestLifetime lifetime) {
    this.requestId = requestId;
    this.lifetime = lifetime;
  }

  /** The context of a request that a pod has received. One that came with no id is given one. */
  public static CallContext ofRequest(String requestId, RequestLifetime lifetime) {
    return new CallContext(requestId.isEmpty() ? newId() : requestId, lifetime);
  }

  /** The current thread's context, which is empty outside a request. */
  public static CallContext current() {
    return Objects.requireNonNullElse(CURRENT.get(), NONE);
  }

  /** The id for a call made in this context: the request's, or the one in the MDC, or a new one. */
  public String idForCall() {
    if (!requestId.isEmpty()) {
      return requestId;
    }
    String logged = MDC.get(MDC_KEY);
    return logged != null && !logged.isEmpty() ? logged : newId();
  }

  /** The {@link System#nanoTime} instant by which a call made now must end, if there is one. */
  public OptionalLong deadline() {
    return lifetime.deadline();
  }

  /** Runs {@code task} in this context, and then gives the thread its earlier context back. */
  public void run(Runnable task) {
    CallContext outer = CURRENT.get();
    String outerId = MDC.get(MDC_KEY);
    CURRENT.set(this);
    setLoggedId(requestId.isEmpty() ? null : Text.oneLine(requestId));
    try {
      task.run();
    } finally {
      setLoggedId(outerId);
      CURRENT.set(outer);
    }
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
