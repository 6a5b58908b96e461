package dev.podrpc.rig;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs programs on the jars of a release, which {@code .ci/tools} builds. The property {@code
 * podrpc.release} names a folder with one subfolder for each version.
 */
public enum Release {
  V0_1_0("0.1.0", "src/test/resources/release"),
  V0_2_0("0.2.0", "src/test/resources/release", "src/test/java/dev/podrpc/mixed");

  public static final String FOLDER = "podrpc.release";

  private final String version;

  @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
  private final List<String> sourceFolders;

  @SuppressWarnings("ImmutableEnumChecker") // The programs are compiled once, when first needed.
  private Path classes;

  Release(String version, String... sourceFolders) {
    this.version = version;
    this.sourceFolders = List.of(sourceFolders);
  }

  /** Starts one of the programs in this release's source folders, by its class's full name. */
  public Child run(String main, String... arguments) throws IOException {
    Path compiled = compile();
    List<String> command =
        new ArrayList<>(
            List.of(tool("java"), "-XX:TieredStopAtLevel=1", "-cp", classPath(compiled), main));
    command.addAll(List.of(arguments));
    return new Child(command, Map.of(), Files.createTempFile(compiled, main, ".log"));
  }

  /** Uses the release's own processor, so the generated code is the release's too. */
  private synchronized Path compile() throws IOException {
    if (classes == null) {
      Path output = Files.createTempDirectory(Path.of("target"), "release-" + version + "-");
      List<String> command =
          new ArrayList<>(
              List.of(
                  tool("javac"), "-parameters", "-d", output.toString(), "-cp", classPath(output)));
      for (String folder : sourceFolders) {
        try (Stream<Path> sources = Files.list(Path.of(folder))) {
          sources.map(Path::toString).forEach(command::add);
        }
      }
      new Child(command, Map.of(), output.resolve("javac.log")).awaitSuccess();
      classes = output;
    }
    return classes;
  }

  private String classPath(Path compiled) {
    return compiled + File.pathSeparator + System.getProperty(FOLDER) + "/" + version + "/lib/*";
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
