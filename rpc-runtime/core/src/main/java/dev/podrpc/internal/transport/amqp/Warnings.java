package dev.podrpc.internal.transport.amqp;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The features that one connection has to do without. Each is logged once, and shown in health. */
public final class Warnings {
  private static final Logger log = LoggerFactory.getLogger(Warnings.class);

  // A subject is a feature or a served queue, so the program's code bounds this map.
  private final Map<String, String> bySubject = new ConcurrentSkipListMap<>();

  public void set(String subject, String text) {
    if (bySubject.put(subject, text) == null) {
      log.warn("{}: {}", subject, text);
    }
  }

  public void clear(String subject) {
    bySubject.remove(subject);
  }

  public List<String> all() {
    return bySubject.entrySet().stream()
        .map(each -> each.getKey() + ": " + each.getValue())
        .toList();
  }
}
