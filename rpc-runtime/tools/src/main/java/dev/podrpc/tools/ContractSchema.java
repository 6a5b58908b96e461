package dev.podrpc.tools;

import dev.podrpc.internal.json.Mappers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.json.JsonMapper;

/**
 * The AsyncAPI 3 document of some contracts. It is immutable, and its text is the same on every
 * run.
 */
public final class ContractSchema {
  private static final String ACCEPT = "podrpc.schema.accept";

  private final List<Class<?>> contracts;
  private final Consumer<JsonMapper.Builder> json;

  private ContractSchema(List<Class<?>> contracts, Consumer<JsonMapper.Builder> json) {
    this.contracts = contracts;
    this.json = json;
  }

  /**
   * Describes interfaces that are marked {@code @RpcService} or {@code @RpcEvents}.
   *
   * @throws IllegalArgumentException if one is not, or the processor did not run on it
   */
  public static ContractSchema of(Class<?>... contracts) {
    if (contracts.length == 0) {
      throw new IllegalArgumentException("no contract is named");
    }
    Stream.of(contracts).forEach(Contracts::describe);
    return new ContractSchema(
        Stream.of(contracts).distinct().sorted(Comparator.comparing(Class::getName)).toList(),
        builder -> {});
  }

  /**
   * The same contracts, with the mapper settings that their runtimes are given by {@code
   * RpcRuntime.Builder.json}.
   */
  public ContractSchema withJson(Consumer<JsonMapper.Builder> adjust) {
    return new ContractSchema(contracts, json.andThen(adjust));
  }

  /** The document, as JSON text. */
  public String toJson() {
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    DefaultPrettyPrinter printer =
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectNameValueSpacing(Separators.Spacing.AFTER))
            .withObjectIndenter(lines);
    return JsonMapper.shared()
            .writer()
            .with(printer)
            .writeValueAsString(
                AsyncApi.describe(contracts, Mappers.create(Integer.MAX_VALUE, 500, json)))
        + "\n";
  }

  /**
   * Compares the contracts with the document that is checked in. After a safe change it rewrites
   * the file, so that the next change is compared with this one. With the system property {@code
   * podrpc.schema.accept}, it does so after any change. A file whose name ends in {@code .yaml} or
   * {@code .yml} holds YAML.
   *
   * @throws AssertionError listing the breaking changes, or if the file was missing and has now
   *     been written
   */
  public void assertCompatibleWith(Path file) {
    String text = toJson();
    boolean accepted = !System.getProperty(ACCEPT, "false").equals("false");
    if (accepted || !Files.exists(file)) {
      DocumentFiles.write(file, text);
      if (accepted) {
        return;
      }
      throw new AssertionError(
          file + " was missing, and has been written. Check it in, and run the test again.");
    }
    Document before = Document.read(file);
    Document after = new Document(JsonMapper.shared().readTree(text), "the new document");
    List<BreakingChange> changes = Compatibility.compare(before, after);
    if (!changes.isEmpty()) {
      throw new AssertionError(
          "These changes would break a fleet in which old and new processes run together:\n"
              + changes.stream().map(change -> "- " + change + "\n").collect(Collectors.joining())
              + "To accept them and rewrite "
              + file
              + ", run the test with -D"
              + ACCEPT);
    }
    if (!before.root().equals(after.root()) && Files.isWritable(file)) {
      DocumentFiles.write(file, text);
    }
  }
}
