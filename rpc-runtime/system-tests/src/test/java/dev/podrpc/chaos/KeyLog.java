package dev.podrpc.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * What a pod did with its keys, in a file that outlives a SIGKILL. Times are those of {@link
 * System#nanoTime}, which on Linux is one clock for all processes.
 */
final class KeyLog {
  enum Event {
    CLAIMED,
    HANDLED,
    RELEASED,
    LOST
  }

  /** {@code sentAt} is when the call that led to the event was made. */
  record Entry(String pod, Event event, String key, long sentAt, long start, long end) {}

  private final OutputStream file;

  KeyLog(OutputStream file) {
    this.file = file;
  }

  static List<Entry> read(String pod, Path file) throws IOException {
    return Files.readAllLines(file).stream()
        .map(line -> line.split(" ", -1))
        .map(
            words ->
                new Entry(
                    pod,
                    Event.valueOf(words[0]),
                    words[1],
                    Long.parseLong(words[2]),
                    Long.parseLong(words[3]),
                    Long.parseLong(words[4])))
        .toList();
  }

  /** Writes down an event that ends now. */
  void add(Event event, String key, long sentAt, long start) {
    String line = event + " " + key + " " + sentAt + " " + start + " " + System.nanoTime() + "\n";
    try {
      synchronized (file) {
        file.write(line.getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
