package dev.podrpc.benchmarks;

import java.io.IOException;

/** A client and its server, connected, in this JVM. */
public interface Contender extends AutoCloseable {
  Note NOTE = Note.ofBytes(300);

  /** One round trip, which throws unless its own answer came. It is thread-safe. */
  void call() throws Exception;

  @Override
  void close() throws IOException;

  static void check(boolean answered) {
    if (!answered) {
      throw new IllegalStateException("a call got no answer, or a wrong one");
    }
  }
}
