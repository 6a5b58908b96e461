package dev.podrpc.tools;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.json.JsonMapper;

@Command(name = "schema", description = "Prints an AsyncAPI 3 document for contracts.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SchemaCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "CONTRACT",
      arity = "1..*",
      description = "The full name of an @RpcService or @RpcEvents interface.")
  List<String> contracts;

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description = "Jars and folders to add to the class path. DIR/* means every jar in DIR.")
  String classPath = "";

  @Option(
      names = "--json",
      paramLabel = "CLASS",
      description = "A Consumer<JsonMapper.Builder> with your mapper's settings.")
  @Nullable String settings;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Writes the document to a file: as YAML if its name ends in .yaml or .yml.")
  @Nullable Path output;

  @Override
  public Integer call() throws IOException {
    List<URL> entries = new ArrayList<>();
    for (String entry :
        classPath.isEmpty()
            ? List.<String>of()
            : List.of(classPath.split(File.pathSeparator, -1))) {
      for (Path path : expand(entry)) {
        entries.add(path.toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(
            entries.toArray(URL[]::new), Thread.currentThread().getContextClassLoader())) {
      ContractSchema schema =
          ContractSchema.of(
              contracts.stream()
                  .map(name -> Contracts.load(name, loader))
                  .toArray(Class<?>[]::new));
      String json =
          (settings == null
                  ? schema
                  : schema.withJson(instanceOf(Contracts.load(settings, loader))))
              .toJson();
      if (output == null) {
        spec.commandLine().getOut().print(json);
        spec.commandLine().getOut().flush();
      } else {
        DocumentFiles.write(output, json);
      }
      return 0;
    } catch (LinkageError e) {
      throw new IllegalArgumentException(
          "a class that the contracts use cannot be loaded: " + e, e);
    }
  }

  /** Expands a wildcard as the java command does. */
  private static List<Path> expand(String entry) {
    if (!entry.equals("*") && !entry.endsWith("/*") && !entry.endsWith(File.separator + "*")) {
      return List.of(Path.of(entry));
    }
    try (Stream<Path> files = Files.list(Path.of(entry.substring(0, entry.length() - 1)))) {
      return files.filter(each -> each.toString().matches("(?is).*\\.jar")).sorted().toList();
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "the folder of " + entry + " cannot be read (" + e.getClass().getSimpleName() + ")", e);
    }
  }

  @SuppressWarnings("unchecked")
  private static Consumer<JsonMapper.Builder> instanceOf(Class<?> type) {
    try {
      return (Consumer<JsonMapper.Builder>) type.getConstructor().newInstance();
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new IllegalArgumentException(
          type.getName()
              + " must be a public Consumer<JsonMapper.Builder>, with a constructor that takes nothing",
          e);
    }
  }
}
