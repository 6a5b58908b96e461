package dev.podrpc.internal.contract;

import dev.podrpc.internal.json.ValueAudit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The methods of one runtime whose values cannot arrive whole. Each is logged once, and shown in
 * health.
 */
public final class Flaws {
  private static final Logger log = LoggerFactory.getLogger(Flaws.class);

  // The program's contracts bound this set.
  private final Set<String> reported = new ConcurrentSkipListSet<>();

  /**
   * Reports a flaw, if there is one. Returns why calls of the method must be refused, or null if
   * they need not be.
   */
  public @Nullable String report(MethodName method, ValueAudit.@Nullable Flaw flaw) {
    if (flaw == null) {
      return null;
    }
    String text = method.full() + ": " + flaw.text();
    if (reported.add(text)) {
      log.error("{}", text);
    }
    return flaw.isSilent() ? flaw.text() : null;
  }

  public List<String> all() {
    return List.copyOf(reported);
  }
}
