package dev.podrpc.processor;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The sources that tests compile, and the libraries that they compile them against. */
final class Fixtures {
  static final Path ROOT = Path.of("src/test/resources").toAbsolutePath();

  private Fixtures() {}

  /** The Java files of a folder, without those of its subfolders. */
  static List<Path> in(String folder) {
    try (Stream<Path> files = Files.list(ROOT.resolve(folder))) {
      return files.filter(file -> file.toString().endsWith(".java")).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The entries of the tests' class path that hold any of these fragments. */
  static List<Path> libraries(String... fragments) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> Stream.of(fragments).anyMatch(entry.replace('\\', '/')::contains))
        .map(Path::of)
        .toList();
  }

  /** What a user has who depends on rpc-runtime. */
  static List<Path> runtime() {
    return libraries(
        "/rpc-annotations/",
        "/rpc-runtime/core/",
        "/podrpc/rpc-runtime/",
        "/jspecify/",
        "/jackson-",
        "/amqp-client/",
        "/netty-",
        "/micrometer-",
        "/HdrHistogram/",
        "/LatencyUtils/",
        "/caffeine/",
        "/error_prone_annotations/",
        "/slf4j-api/");
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
