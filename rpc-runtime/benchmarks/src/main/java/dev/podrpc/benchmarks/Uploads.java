package dev.podrpc.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;

/** Uploads between two {@link UploadSide} JVMs, which have 128 MiB of heap each. */
final class Uploads {
  private Uploads() {}

  static void measure(Plan plan, Results results) throws Exception {
    String chunks = plan.isQuick() ? "16" : "4096";
    try (Side server = new Side(chunks);
        Side caller = new Side(chunks)) {
      for (MediaProgram program : MediaProgram.values()) {
        caller.ask("connect", program, server.ask("serve", program, ""));
        // This upload stops to collect garbage, so it serves as the warm-up and is not timed.
        caller.ask("upload", program, "");
        addHeap(results, "the caller", program, caller);
        addHeap(results, "the server", program, server);
      }
      for (int run = 0; run < plan.runs(); run++) {
        for (MediaProgram program : MediaProgram.values()) {
          results.add(
              "An upload of 1 GiB, MiB/s",
              program.label,
              Double.parseDouble(caller.ask("upload", program, "")));
        }
      }
    }
  }

  private static void addHeap(Results results, String name, MediaProgram program, Side side)
      throws IOException {
    for (String bytes : side.ask("heap", program, "").split(" ", -1)) {
      results.add(
          "Live heap of " + name + " during an upload, MiB",
          program.label,
          Double.parseDouble(bytes) / (1 << 20));
    }
  }

  /** A JVM that answers each line of its input with a line, and ends with its input. */
  private static final class Side implements Closeable {
    private final Process process;
    private final BufferedReader answers;
    private final Writer orders;

    Side(String chunks) throws IOException {
      process =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx128m",
                  "-XX:+ExitOnOutOfMemoryError",
                  "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                  "-cp",
                  System.getProperty("java.class.path"),
                  UploadSide.class.getName(),
                  chunks)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      answers = process.inputReader(UTF_8);
      orders = process.outputWriter(UTF_8);
    }

    String ask(String order, MediaProgram program, String argument) throws IOException {
      orders.append(String.join(" ", order, program.name(), argument)).append('\n').flush();
      return requireNonNull(answers.readLine(), "a side of the upload has failed");
    }

    @Override
    public void close() throws IOException {
      orders.close();
      process.onExit().join();
    }
  }
}
