package dev.podrpc.tools;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description =
        "Lists the changes that would break a mixed fleet, and exits with 1 if there are any.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      index = "0",
      paramLabel = "OLD",
      description = "The document of what is running now, as JSON or YAML.")
  Path before;

  @Parameters(
      index = "1",
      paramLabel = "NEW",
      description = "The document of what is to be released.")
  Path after;

  @Override
  public Integer call() {
    List<BreakingChange> changes = Compatibility.compare(read(before), read(after));
    changes.forEach(spec.commandLine().getOut()::println);
    return changes.isEmpty() ? 0 : Main.FAILED;
  }

  private Document read(Path file) {
    Document document = Document.read(file);
    if (document.isFirstRevision()) {
      spec.commandLine()
          .getErr()
          .println(
              "podrpc: "
                  + file
                  + " is from podrpc 0.2.0 or earlier, so changes to nullness, constraints and some of Jackson's annotations are not checked. Export that contract again with this version.");
    }
    return document;
  }
}
