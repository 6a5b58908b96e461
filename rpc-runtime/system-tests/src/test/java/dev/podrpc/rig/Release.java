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
 * Runs programs on the jars of the last release, which {@code .ci/tools} builds. The property
 * {@code podrpc.release} names their folder.
 */
public final class Release {
  public static final String FOLDER = "podrpc.release";

  private final Path classes;

  /** Compiles the sources in {@code src/test/resources/release}, with the release's processor. */
  public Release(Path directory) throws IOException {
    classes = directory;
    List<String> command =
        new ArrayList<>(
            List.of(tool("javac"), "-parameters", "-d", classes.toString(), "-cp", classPath()));
    try (Stream<Path> sources = Files.list(Path.of("src/test/resources/release"))) {
      sources.map(Path::toString).forEach(command::add);
    }
    new Child(command, Map.of(), directory.resolve("javac.log")).awaitSuccess();
  }

  /** Starts one of those programs. */
  public Child run(String main, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                tool("java"), "-XX:TieredStopAtLevel=1", "-cp", classPath(), "release." + main));
    command.addAll(List.of(arguments));
    return new Child(command, Map.of(), Files.createTempFile(classes, main, ".log"));
  }

  private String classPath() {
    return classes + File.pathSeparator + System.getProperty(FOLDER) + "/lib/*";
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
