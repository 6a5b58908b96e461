package dev.podrpc.processor.write;

import com.squareup.javapoet.ClassName;
import com.squareup.javapoet.CodeBlock;
import dev.podrpc.internal.rules.GeneratedClass;
import dev.podrpc.processor.model.ContractModel;
import dev.podrpc.processor.model.MethodModel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** The names of the classes and constants that are written for one contract. */
final class Names {
  private static final Pattern WORD_START = Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})");

  final ClassName contract;
  final ClassName descriptors;
  final ClassName client;
  final ClassName fallback;
  final ClassName delayed;
  final ClassName server;
  final ClassName publisher;
  final ClassName subscriber;
  private final Map<MethodModel, String> constants = new HashMap<>();

  Names(ContractModel model) {
    String packageName = model.name().packageName();
    List<String> names = model.name().simpleNames();
    contract = TypeNames.of(model.name());
    descriptors = ClassName.get(packageName, GeneratedClass.DESCRIPTORS.simpleName(names));
    client = ClassName.get(packageName, GeneratedClass.CLIENT.simpleName(names));
    fallback = client.nestedClass("Fallback");
    delayed = client.nestedClass("Delayed");
    server = ClassName.get(packageName, GeneratedClass.SERVER.simpleName(names));
    publisher = ClassName.get(packageName, GeneratedClass.PUBLISHER.simpleName(names));
    subscriber = ClassName.get(packageName, GeneratedClass.SUBSCRIBER.simpleName(names));
    Set<String> taken = new HashSet<>(Set.of("CONTRACT"));
    for (MethodModel method : model.methods()) {
      String base = WORD_START.matcher(method.name()).replaceAll("_").toUpperCase(Locale.ROOT);
      String constant = base;
      for (int n = 2; !taken.add(constant); n++) {
        constant = base + "_" + n;
      }
      constants.put(method, constant);
    }
  }

  String constant(MethodModel method) {
    return Objects.requireNonNull(constants.get(method));
  }

  /** A method's descriptor, as an expression outside the class of descriptors. */
  CodeBlock operation(MethodModel method) {
    return CodeBlock.of("$T.$N", descriptors, constant(method));
  }
}
