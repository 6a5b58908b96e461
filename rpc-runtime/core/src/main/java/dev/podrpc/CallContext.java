package dev.podrpc;

import dev.podrpc.internal.wire.Text;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** What the calls that a handler makes inherit from its request. */
record CallContext(String requestId, OptionalLong deadline) {
  static final String MDC_KEY = "request_id";

  private static final ThreadLocal<@Nullable CallContext> CURRENT = new ThreadLocal<>();
  private static final String ID_PREFIX = UUID.randomUUID().toString().substring(0, 13) + "-";
  private static final AtomicLong IDS = new AtomicLong();

  static @Nullable CallContext current() {
    return CURRENT.get();
  }

  /** The id for a request that inherits none: the one in the logging context, or a new one. */
  static String freshId() {
    String logged = MDC.get(MDC_KEY);
    return logged != null && !logged.isEmpty()
        ? logged
        : ID_PREFIX + Long.toHexString(IDS.incrementAndGet());
  }

  /** Runs {@code task} in this context, on one of the runtime's threads, which has no other. */
  void run(Runnable task) {
    CURRENT.set(this);
    MDC.put(MDC_KEY, Text.oneLine(requestId));
    try {
      task.run();
    } finally {
      MDC.remove(MDC_KEY);
      CURRENT.remove();
    }
  }
}
