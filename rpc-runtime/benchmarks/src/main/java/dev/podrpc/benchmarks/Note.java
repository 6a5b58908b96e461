package dev.podrpc.benchmarks;

import java.util.Collections;
import java.util.List;
import java.util.UUID;

/** The body of every call. */
public record Note(UUID id, String author, long sequence, boolean urgent, List<String> lines) {
  private static final int EMPTY_BYTES = 100;
  private static final int LINE_BYTES = 100;

  /** A note whose JSON is within a few bytes of that size. */
  static Note ofBytes(int size) {
    return new Note(
        UUID.randomUUID(),
        "benchmark",
        12,
        true,
        Collections.nCopies((size - EMPTY_BYTES) / LINE_BYTES, "x".repeat(LINE_BYTES - 3)));
  }
}
