package dev.podrpc.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. Data goes to standard output, and everything else to standard error. */
@Command(
    name = "podrpc",
    subcommands = {
      SchemaCommand.class,
      CheckCommand.class,
      PodsCommand.class,
      TopCommand.class,
      CallCommand.class,
      PublishCommand.class,
      WatchCommand.class,
      FailedCommand.class,
      ReplayCommand.class
    })
public final class Main {
  static final int FAILED = 1;
  static final int BAD_USAGE = 2;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Main() {}

  /** Runs one command, and exits with its status. */
  public static void main(String[] arguments) {
    System.exit(
        run(
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            arguments));
  }

  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    // The JVM puts this character in place of the bytes that the locale does not know.
    if (Stream.of(arguments).anyMatch(each -> each.indexOf(0xFFFD) >= 0)) {
      return report(
          err,
          "an argument has characters that this locale cannot decode. Use a UTF-8 locale, such as LC_ALL=C.UTF-8, or give a call's body as @FILE",
          BAD_USAGE);
    }
    return new CommandLine(new Main())
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (mistake, given) -> report(err, mistake.getMessage() + " (see --help)", BAD_USAGE))
        .setExecutionExceptionHandler(
            (failure, command, parsed) ->
                report(
                    err,
                    Objects.requireNonNullElse(failure.getMessage(), failure.toString()),
                    failure instanceof IllegalArgumentException ? BAD_USAGE : FAILED))
        .execute(arguments);
  }

  /**
   * A mistyped option makes the parser repeat the arguments, which can hold a broker's password.
   */
  private static int report(PrintWriter err, String message, int status) {
    err.println(
        "podrpc: " + message.replaceAll("://\\S*@", "://...@").replaceAll("\\s*\\R\\s*", " "));
    return status;
  }
}
