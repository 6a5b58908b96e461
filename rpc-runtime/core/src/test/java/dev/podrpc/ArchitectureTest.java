package dev.podrpc;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.podrpc.internal.amqp.Outgoing;
import dev.podrpc.internal.amqp.Sender;
import dev.podrpc.internal.breaker.Permit;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.podrpc");

  @Test
  void onlySendRequestCanPublishARequest() {
    // Replies publishes to a request's own reply address, and to nothing else.
    assertThat(callers(access -> access.getName().equals("basicPublish")))
        .containsOnly("CallLane.open", "DelayLane.open", "Replies.write");
    assertThat(callersOf("Sender$Publisher", "publish")).containsOnly("Owner.write");
    assertThat(callersOf("Outgoing", "<init>")).containsOnly("Sender.send");
    assertThat(callersOf("Sender", "send")).containsOnly("RpcRuntime.sendRequest");
  }

  @Test
  void sendingTakesAPermitThatOnlyABreakerIssues() throws Exception {
    assertThat(Sender.class.getMethod("send", Permit.class, Outgoing.Message.class)).isNotNull();
    assertThat(Permit.class.getConstructors()).isEmpty();
    assertThat(callersOf("Permit", "<init>"))
        .containsOnly("Closed.admit", "HalfOpen.admit", "Held.admit");
    assertThat(callersOf("Breaker", "<init>")).containsOnly("Target.<init>");
    assertThat(callersOf("Target", "admit")).containsOnly("RpcRuntime.sendRequest");
  }

  @Test
  void onlyTheAmqpPackageKnowsTheAmqpClient() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..amqp")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.rabbitmq..")
        .check(CODE);
  }

  @Test
  void theBreakerNeedsOnlyTheJdkAndDoesNoIo() {
    classes()
        .that()
        .resideInAPackage("..breaker")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("..breaker", "java.lang..", "java.util..", "org.jspecify..")
        .check(CODE);
  }

  @Test
  void theWireKnowsNoTransport() {
    noClasses()
        .that()
        .resideInAnyPackage("..wire", "..json")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..amqp", "..breaker", "java.net..")
        .check(CODE);
  }

  @Test
  void noPackageDependsOnOneAboveIt() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(CODE);
    noClasses()
        .that()
        .resideInAPackage("..internal..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.podrpc", "dev.podrpc.generated")
        .check(CODE);
  }

  @Test
  void nothingIsDispatchedByReflection() {
    assertThat(
            callers(
                access ->
                    access.getTargetOwner().getName().matches("java.lang.reflect.(Proxy|Method)")
                        && access.getName().matches("invoke|newProxyInstance")))
        .isEmpty();
  }

  private static Set<String> callersOf(String type, String member) {
    return callers(
        access ->
            access.getTargetOwner().getName().endsWith("." + type)
                && access.getName().equals(member));
  }

  private static Set<String> callers(Predicate<JavaAccess<?>> matches) {
    return CODE.stream()
        .flatMap(type -> type.getAccessesFromSelf().stream())
        .filter(matches)
        .map(access -> access.getOriginOwner().getSimpleName() + "." + access.getOrigin().getName())
        .collect(Collectors.toSet());
  }
}
