package dev.podrpc.processor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

/** Stands for someone else's processor: it writes one type in each round. */
@SupportedAnnotationTypes("*")
public final class LateTypesProcessor extends AbstractProcessor {
  private final Queue<Map.Entry<String, String>> types =
      new ArrayDeque<>(
          List.of(
              Map.entry("Value", "public record Value(int n) {}"),
              Map.entry("Parent", "public interface Parent<T> { T inherited(int size); }"),
              Map.entry("Names", "public interface Names { String NAME = \"late\"; }")));

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    Map.Entry<String, String> type = types.poll();
    if (type != null) {
      try (Writer out =
          processingEnv.getFiler().createSourceFile("late." + type.getKey()).openWriter()) {
        out.write("package late; " + type.getValue());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return false;
  }
}
