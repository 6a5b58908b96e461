package dev.podrpc.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.eclipse.jdt.internal.compiler.tool.EclipseCompiler;

/** A user's build, on disk: Lombok, ecj and modules all need real files. */
final class Build {
  private final Path folder;
  private final List<Path> sources = new ArrayList<>();
  private final List<Path> classPath = new ArrayList<>(Fixtures.runtime());
  private final List<String> options = new ArrayList<>();
  private List<String> processors = List.of(RpcProcessor.class.getName());

  Build(Path folder) {
    this.folder = folder;
  }

  Build sources(List<Path> files) {
    sources.addAll(files);
    return this;
  }

  Build source(String name, String text) throws IOException {
    Path file = folder.resolve("src").resolve(name);
    Files.createDirectories(file.getParent());
    sources.add(Files.writeString(file, text));
    return this;
  }

  Build libraries(List<Path> entries) {
    classPath.addAll(entries);
    return this;
  }

  Build onlyLibraries(List<Path> entries) {
    classPath.clear();
    return libraries(entries);
  }

  Build options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  Build processors(String... names) {
    processors = List.of(names);
    return this;
  }

  Path classes() {
    return folder.resolve("classes");
  }

  /** Returns the errors and warnings, each as {@code File.java:line: message}. */
  List<String> javac() throws IOException {
    return compile(ToolProvider.getSystemJavaCompiler());
  }

  /** As {@link #javac}, with Eclipse's compiler and without its warnings. */
  List<String> ecj() throws IOException {
    return options("-17", "-nowarn").compile(new EclipseCompiler());
  }

  /** The text of each generated source file, by its name. */
  Map<String, String> generated() throws IOException {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder.resolve("generated"))) {
      paths
          .filter(Files::isRegularFile)
          .forEach(file -> files.put(file.getFileName().toString(), Fixtures.read(file)));
    }
    return files;
  }

  /** Makes an instance of a class that was compiled. */
  <T> T instance(String name, Class<T> type) throws IOException, ReflectiveOperationException {
    ClassLoader loader =
        new URLClassLoader(new URL[] {classes().toUri().toURL()}, getClass().getClassLoader());
    return type.cast(loader.loadClass(name).getConstructor().newInstance());
  }

  static String path(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(joining(File.pathSeparator));
  }

  private List<String> compile(JavaCompiler compiler) throws IOException {
    List<String> all = new ArrayList<>(options);
    all.addAll(List.of("-encoding", "UTF-8"));
    all.addAll(List.of("-d", Files.createDirectories(classes()).toString()));
    all.addAll(List.of("-s", Files.createDirectories(folder.resolve("generated")).toString()));
    all.addAll(List.of("-processorpath", System.getProperty("java.class.path")));
    all.addAll(
        processors.isEmpty()
            ? List.of("-proc:none")
            : List.of("-processor", String.join(",", processors)));
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    StringWriter output = new StringWriter();
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(found, Locale.ROOT, UTF_8)) {
      files.setLocation(StandardLocation.CLASS_PATH, classPath.stream().map(Path::toFile).toList());
      var units = files.getJavaFileObjectsFromFiles(sources.stream().map(Path::toFile).toList());
      boolean compiled = compiler.getTask(output, files, found, all, null, units).call();
      List<String> messages = found.getDiagnostics().stream().map(Build::format).toList();
      return compiled || !messages.isEmpty() ? messages : List.of("failed: " + output);
    }
  }

  static String format(Diagnostic<? extends JavaFileObject> diagnostic) {
    JavaFileObject source = diagnostic.getSource();
    String file = source == null ? "" : source.getName().replaceAll(".*[/\\\\]", "");
    return file + ":" + diagnostic.getLineNumber() + ": " + diagnostic.getMessage(Locale.ROOT);
  }
}
