package dev.podrpc.processor;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.JavaFileObject;

/** Prints how long one compilation of a number of methods takes, and the processor's share. */
public final class ProcessorTiming extends AbstractProcessor {
  private static final int METHODS_PER_CONTRACT = 20;

  private final RpcProcessor processor = new RpcProcessor();
  private long nanos;

  private ProcessorTiming() {}

  /** Takes the number of methods. It runs once, as a build does, so the JVM is cold. */
  public static void main(String[] args) {
    int contracts = Integer.parseInt(args[0]) / METHODS_PER_CONTRACT;
    List<JavaFileObject> sources = new ArrayList<>();
    for (int i = 0; i < contracts; i++) {
      sources.add(
          JavaFileObjects.forSourceString("Api" + i, contract("Api" + i, METHODS_PER_CONTRACT)));
    }
    ProcessorTiming timing = new ProcessorTiming();
    long start = System.nanoTime();
    Compilation compilation = Compiler.javac().withProcessors(timing).compile(sources);
    long total = System.nanoTime() - start;
    if (compilation.status() != Compilation.Status.SUCCESS) {
      throw new IllegalStateException(compilation.diagnostics().toString());
    }
    System.out.printf(
        "%d methods in %d contracts: %d ms in the processor, %d ms for the whole compilation%n",
        contracts * METHODS_PER_CONTRACT, contracts, timing.nanos / 1_000_000, total / 1_000_000);
  }

  /** A contract whose methods each have a path variable, a query key and a field. */
  static String contract(String name, int methods) {
    String method =
        "@Rpc(\"PUT /v1/things#/{id}?size\") List<Thing> put#(UUID id, int size, String note);\n";
    return "import dev.podrpc.annotation.*; import java.util.*;\n"
        + ("@RpcService(queue = \"" + name + "\") public interface " + name + " {\n")
        + "record Thing(UUID id) {}\n"
        + IntStream.range(0, methods)
            .mapToObj(i -> method.replace("#", Integer.toString(i)))
            .collect(Collectors.joining())
        + "}";
  }

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    processor.init(environment);
  }

  @Override
  public Set<String> getSupportedAnnotationTypes() {
    return processor.getSupportedAnnotationTypes();
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return processor.getSupportedSourceVersion();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    long start = System.nanoTime();
    processor.process(annotations, round);
    nanos += System.nanoTime() - start;
    return false;
  }
}
