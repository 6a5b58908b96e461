package dev.podrpc.quarkus.deployment;

import dev.podrpc.RpcRuntime;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.internal.hosting.ContractType;
import dev.podrpc.quarkus.ClientCreator;
import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.arc.deployment.SyntheticBeanBuildItem;
import io.quarkus.arc.deployment.UnremovableBeanBuildItem;
import io.quarkus.deployment.Capabilities;
import io.quarkus.deployment.Capability;
import io.quarkus.deployment.annotations.BuildProducer;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.CombinedIndexBuildItem;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import jakarta.inject.Singleton;
import java.util.stream.Stream;
import org.jboss.jandex.ClassInfo;
import org.jboss.jandex.ClassType;
import org.jboss.jandex.DotName;

/** Adds the extension's beans to an application, and a client for each contract in its index. */
public final class PodRpcBuildSteps {
  private static final String BEANS = "dev.podrpc.quarkus.";

  /** For Quarkus. */
  public PodRpcBuildSteps() {}

  @BuildStep
  FeatureBuildItem feature() {
    return new FeatureBuildItem("podrpc");
  }

  @BuildStep
  AdditionalBeanBuildItem beans(Capabilities capabilities) {
    AdditionalBeanBuildItem.Builder beans =
        AdditionalBeanBuildItem.builder()
            .addBeanClasses(BEANS + "RuntimeProducers", BEANS + "ServerLifecycle");
    if (capabilities.isPresent(Capability.SMALLRYE_HEALTH)) {
      beans.addBeanClass(BEANS + "ReadinessCheck");
    }
    return beans.setUnremovable().build();
  }

  @BuildStep
  void contracts(
      CombinedIndexBuildItem index,
      BuildProducer<SyntheticBeanBuildItem> clients,
      BuildProducer<UnremovableBeanBuildItem> kept) {
    // Nothing injects a bean that is only served, so Quarkus would remove it.
    kept.produce(
        new UnremovableBeanBuildItem(
            bean -> bean.getTypes().stream().anyMatch(type -> isContract(index, type.name()))));
    Stream.of(RpcService.class, RpcEvents.class)
        .flatMap(mark -> index.getIndex().getAnnotations(mark).stream())
        .map(found -> new ContractType(load(found.target().asClass().name().toString())))
        .map(PodRpcBuildSteps::clientOf)
        .forEach(clients::produce);
  }

  /** The contract's jar may have no index, and its implementations are served all the same. */
  private static boolean isContract(CombinedIndexBuildItem index, DotName type) {
    ClassInfo found =
        type.toString().startsWith("java.") ? null : index.getComputingIndex().getClassByName(type);
    return found != null
        && (found.hasDeclaredAnnotation(RpcService.class)
            || found.hasDeclaredAnnotation(RpcEvents.class));
  }

  /**
   * An injected contract should reach the pod that a call names, even if this application
   * implements it too. So the client is an alternative, which wins over the implementation.
   */
  private static SyntheticBeanBuildItem clientOf(ContractType contract) {
    return SyntheticBeanBuildItem.configure(contract.client())
        .addType(contract.type())
        .scope(Singleton.class)
        .alternative(true)
        .priority(0)
        .param(ClientCreator.CONTRACT, contract.type())
        .addInjectionPoint(ClassType.create(RpcRuntime.class))
        .creator(ClientCreator.class)
        .done();
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
