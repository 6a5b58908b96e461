package dev.podrpc;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.transport.ClientTransport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.podrpc");
  private static final Pattern PACKAGE_ROW = Pattern.compile("^\\| `(dev\\.podrpc[\\w.]*)` \\|");

  @Test
  void onlySendRequestCanPublishARequest() {
    // ReplyWriter publishes to a request's own reply address, and Requeuer and HandBack to its own
    // queues.
    // ClaimLog publishes only the ids of requests, and a lease only its probes and answers.
    // Control messages belong to calls that have a permit.

    assertThat(callers(access -> access.getName().equals("basicPublish")))
        .containsOnly(
            "CallChannel.write",
            "Reader.ackAndWrite",
            "CallChannel.writeSignal",
            "PodExchange.prepare",
            "ControlChannel.publish",
            "ControlQueue.announce",
            "DelayChannel.publish",
            "HandBack.publish",
            "NameClaims.withNoOtherHolder",
            "OwnerReplies.write",
            "ReplyWriter.publish",
            "Requeuer.publishCopies");
    assertThat(callersOf("RequestChannel", "publish")).containsOnly("ConnectionListener.publish");
    assertThat(callersOf("RequestPublisher", "send")).containsOnly("PendingRequest.start");
    assertThat(callersOf("PendingRequest", "<init>")).containsOnly("CallerConnections.open");
    assertThat(callersOf("CallerConnections", "open")).isEmpty();
    assertThat(callersOf("ClientTransport", "open")).containsOnly("RequestSender.sendRequest");
  }

  @Test
  void sendingTakesAPermitThatOnlyABreakerIssues() {
    assertThat(ClientTransport.class.getMethods())
        .filteredOn(method -> method.getName().equals("open"))
        .singleElement()
        .satisfies(send -> assertThat(send.getParameterTypes()).contains(Permit.class));
    assertThat(Permit.class.getConstructors()).isEmpty();
    assertThat(callersOf("Permit", "<init>"))
        .containsOnly("Closed.admit", "HalfOpen.admit", "Held.admit");
    assertThat(callersOf("Breaker", "<init>")).containsOnly("Target.<init>");
    assertThat(callersOf("Target", "admit")).containsOnly("RequestSender.sendRequest");
  }

  @Test
  void onlyTheAmqpPackagesKnowTheAmqpClient() {
    forbid("dev.podrpc..", "com.rabbitmq..", "..amqp..");
  }

  @Test
  void onlyTheRootPackageChoosesTheTransportTheFormatAndTheClock() {
    forbid("dev.podrpc.internal..", "..amqp..", "..amqp..");
    assertThat(callersOf("EnvelopeFormat", "<init>"))
        .containsOnly("RpcRuntime.<init>", "EnvelopeFormat.<init>");
    assertThat(callersOf("SystemScheduler", "<init>")).containsOnly("Builder.build");
  }

  @Test
  void theEngineTakesItsTimeFromTheScheduler() {
    noClasses()
        .that()
        .resideInAnyPackage("..client", "..server", "..flow", "..context", "..targets", "..health")
        .and()
        .doNotHaveSimpleName("CallFuture") // It measures the user's own wait in get().
        .should()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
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

  @ParameterizedTest
  @CsvSource({
    "..server.., ..client..",
    "..client.., ..server..",
    "..publish.., ..consume..",
    "..flow.., ..context..",
    "..wire.., java.net.."
  })
  void packagesThatMustStayApartDo(String user, String used) {
    forbid(user, used, "none");
  }

  @Test
  void eachPackageUsesOnlyThoseBelowItInTheManual() throws IOException {
    List<String> order =
        Files.readAllLines(Path.of("../../docs/internals/architecture.md")).stream()
            .map(PACKAGE_ROW::matcher)
            .filter(Matcher::find)
            .map(row -> row.group(1))
            .toList();
    assertThat(CODE.stream().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrderElementsOf(order);
    assertThat(CODE.stream().flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
        .filteredOn(use -> order.contains(use.getTargetClass().getPackageName()))
        .isNotEmpty()
        .filteredOn(
            use ->
                order.indexOf(use.getTargetClass().getPackageName())
                    < order.indexOf(use.getOriginClass().getPackageName()))
        .isEmpty();
  }

  @Test
  void noAdapterInTheRootPackageReachesBackToTheRuntime() {
    assertThat(CODE.get(RpcRuntime.class).getDirectDependenciesToSelf())
        .extracting(use -> use.getOriginClass().getName())
        .containsOnly(RpcRuntime.Builder.class.getName());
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

  private static void forbid(String user, String used, String except) {
    noClasses()
        .that()
        .resideInAPackage(user)
        .and()
        .resideOutsideOfPackage(except)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(used)
        .check(CODE);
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
