package dev.podrpc.processor;

import com.google.auto.service.AutoService;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.processor.model.ContractModel;
import dev.podrpc.processor.parse.ContractParser;
import dev.podrpc.processor.parse.Placement;
import dev.podrpc.processor.parse.Problem;
import dev.podrpc.processor.parse.Report;
import dev.podrpc.processor.write.ContractWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.FilerException;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@code XClient} and {@code XServer} for each {@code @RpcService} interface {@code X}, and
 * {@code XPublisher} and {@code XSubscriber} for each {@code @RpcEvents} interface.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes("dev.podrpc.annotation.*")
// Left unclaimed, podrpc's own annotations would fail a build that has -Xlint:all -Werror.
@SuppressWarnings("DoNotClaimAnnotations")
public final class RpcProcessor extends AbstractProcessor {
  private static final Set<String> CONTRACT_ANNOTATIONS =
      Set.of(RpcService.class.getName(), RpcEvents.class.getName());

  /** A contract that waits for a type. It is kept by name, as elements last for one round. */
  private record Waiting(@Nullable String module, String name) {}

  private final List<Waiting> waiting = new ArrayList<>();
  private final ErrorPrinter errors = new ErrorPrinter();

  /** Called by the compiler. */
  public RpcProcessor() {}

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    errors.addSources(round.getRootElements());
    Set<TypeElement> contracts = new LinkedHashSet<>(takeWaiting());
    for (TypeElement annotation : annotations) {
      Set<? extends Element> annotated = round.getElementsAnnotatedWith(annotation);
      if (CONTRACT_ANNOTATIONS.contains(annotation.getQualifiedName().toString())) {
        contracts.addAll(ElementFilter.typesIn(annotated));
      } else {
        annotated.forEach(element -> checkPlacement(element, annotation));
      }
    }
    contracts.forEach(contract -> process(contract, round.processingOver()));
    return true;
  }

  private void process(TypeElement contract, boolean lastRound) {
    Report report = new Report();
    Optional<ContractModel> model = ContractParser.parse(contract, processingEnv, report);
    if (report.isWaiting() && !lastRound) {
      ModuleElement module = processingEnv.getElementUtils().getModuleOf(contract);
      waiting.add(
          new Waiting(
              module == null || module.isUnnamed() ? null : module.getQualifiedName().toString(),
              contract.getQualifiedName().toString()));
      return;
    }
    try {
      if (model.isPresent()) {
        ContractWriter.write(model.get(), contract, processingEnv.getFiler());
      }
    } catch (FilerException e) {
      report.add(
          Problem.FILE_NOT_WRITTEN,
          contract,
          "the name of "
              + (model.filter(ContractModel::events).isPresent()
                  ? "its publisher, its subscriber"
                  : "its client, its server")
              + " or its descriptors is taken. Rename that type or the contract");
    } catch (IOException e) {
      report.add(Problem.FILE_NOT_WRITTEN, contract, e);
    }
    errors.print(report, contract, processingEnv.getMessager());
  }

  private void checkPlacement(Element element, TypeElement annotation) {
    Report report = new Report();
    Placement.check(element, annotation, report);
    errors.print(report, element, processingEnv.getMessager());
  }

  private List<TypeElement> takeWaiting() {
    Elements elements = processingEnv.getElementUtils();
    List<TypeElement> contracts = new ArrayList<>();
    for (Waiting contract : waiting) {
      contracts.add(
          contract.module() == null
              ? elements.getTypeElement(contract.name())
              : elements.getTypeElement(
                  elements.getModuleElement(contract.module()), contract.name()));
    }
    waiting.clear();
    return contracts;
  }
}
