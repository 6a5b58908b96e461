package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.BrokerLink;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

class RecoveryTest extends LabTest {
  @Test
  void aCallMadeBeforeTheFirstConnectionWaitsForIt() {
    pod("a");
    BrokerLink link = rig.link();
    link.cut();
    LabClient lab = new LabClient(rig.runtime("early", options -> options.uri(link.uri())));

    CompletableFuture<String> patient = lab.withTimeout(LONG).workLater("patient");
    assertThat(
            catchThrowableOfType(
                    BrokerUnavailableException.class, () -> lab.withTimeout(SHORT).work("hasty"))
                .mayHaveRun())
        .isFalse();
    link.restore();

    assertThat(patient.join()).isEqualTo("patient");
  }

  @Test
  void aLostConnectionFailsCallsAtOnceAndTheSameObjectsWorkAfterwards() {
    BrokerLink link = rig.link();
    Pod pod = pod("a", gate::holdSome, options -> options.uri(link.uri()));
    RpcRuntime caller = caller(options -> options.uri(link.uri()));
    LabClient lab = new LabClient(caller).withTimeout(Duration.ofHours(1));
    CompletableFuture<String> inFlight = lab.workLater("hold");
    gate.awaitArrivals(1);

    link.cut();
    assertThat(failureOf(inFlight)).isInstanceOf(BrokerUnavailableException.class);
    fails(10, BrokerUnavailableException.class, () -> lab.work("x"));
    assertThat(caller.health().connections()).containsEntry("calls", false);
    link.restore();
    eventually().until(() -> caller.health().ready() && pod.runtime().health().ready());

    assertThat(lab.work("shared")).isEqualTo("shared");
    assertThat(lab.session("a", "own")).isEqualTo("a:own");
  }

  @Test
  void aMissingQueueIsNotCountedJustAfterAReconnection() {
    BrokerLink link = rig.link();
    RpcRuntime caller = caller(options -> options.uri(link.uri()));
    LabClient lab = new LabClient(caller);
    link.cut();
    eventually().until(() -> !caller.health().ready());
    link.restore();
    eventually().until(() -> caller.health().ready());

    fails(10, TargetUnavailableException.class, () -> lab.ping("reconnecting"));
    clock.advance(Duration.ofSeconds(10));
    fails(5, TargetUnavailableException.class, () -> lab.ping("reconnecting"));

    fails(1, CircuitOpenException.class, () -> lab.ping("reconnecting"));
  }

  @Test
  void theNextNodeIsTriedWhenOneIsDown() {
    pod("a");
    BrokerLink first = rig.link();
    BrokerLink second = rig.link();
    first.cut();
    LabClient lab = new LabClient(caller(options -> options.uri(first.uri(), second.uri())));
    assertThat(lab.work("by the second")).isEqualTo("by the second");

    first.restore();
    second.cut();

    eventually()
        .ignoreException(BrokerUnavailableException.class)
        .until(() -> lab.work("by the first").equals("by the first"));
  }

  @Test
  void aSilentLinkWithAFullSocketHoldsNoCallerAndIsNoticedByHeartbeat() {
    pod("a");
    BrokerLink link = rig.link();
    RpcRuntime caller = caller(options -> options.uri(link.uri()).heartbeat(Duration.ofSeconds(1)));
    LabClient lab = new LabClient(caller);
    String megabyte = "x".repeat(1 << 20);

    link.stall();
    List<CompletableFuture<String>> stuck =
        many(24, i -> lab.withTimeout(Duration.ofHours(1)).workLater(megabyte));
    // A small request passes the large ones until they have filled the socket.
    eventually()
        .until(
            () ->
                catchThrowable(() -> lab.withTimeout(SHORT).work("behind"))
                        instanceof BrokerUnavailableException down
                    && !down.mayHaveRun());

    stuck.forEach(
        call ->
            assertThat(failureOf(call))
                .isInstanceOf(BrokerUnavailableException.class)
                .hasMessageContaining("Heartbeat"));
    link.cut();
    link.restore();
    eventually().until(() -> caller.health().ready());
    assertThat(lab.work("after")).isEqualTo("after");
  }

  @Test
  @Tag("slow")
  void aTimeoutEndsAConnectionThatTheBrokerNoLongerReadsAndNoOther() {
    pod("a", gate::holdSome);
    BrokerLink link = rig.link();
    Duration never = Duration.ofMinutes(5);
    RpcRuntime caller = caller(options -> options.uri(link.uri()).heartbeat(never));
    LabClient unread = new LabClient(caller);
    LabClient sound = client();
    CompletableFuture<String> lost = unread.withTimeout(never).workLater("hold");
    CompletableFuture<String> kept = sound.withTimeout(never).workLater("hold");
    gate.awaitArrivals(2);
    timesOut(() -> sound.withTimeout(SHORT).work("hold"));

    link.stall();
    fails(1, RpcTimeoutException.class, () -> unread.withTimeout(Duration.ofSeconds(2)).work("x"));

    assertThat(failureOf(lost))
        .isInstanceOf(BrokerUnavailableException.class)
        .hasMessageContaining("stopped reading");
    gate.close();
    assertThat(kept.join()).isEqualTo("hold");
    link.restore();
    eventually().until(() -> caller.health().ready());
    assertThat(unread.work("after")).isEqualTo("after");
  }

  @Test
  void aQueueThatIsDeletedWhileServedIsDeclaredAndConsumedAgain() {
    pod("a");
    LabClient lab = client();
    Peer peer = rig.peer();

    assertThat(peer.tryDelete(Lab.QUEUE)).isTrue();

    eventually()
        .ignoreExceptionsInstanceOf(RpcException.class)
        .until(
            () -> {
              clock.advance(COOLDOWN);
              return lab.work("again").equals("again");
            });
  }

  @Test
  void aPodWaitsForItsQueueWhileAnOldConnectionHoldsIt() throws IOException {
    BrokerLink link = rig.link();
    Pod pod = pod("a", text -> text, options -> options.uri(link.uri()));
    LabClient lab = new LabClient(pollingCaller());
    link.cut();
    eventually()
        .until(
            () ->
                catchThrowable(() -> lab.withTimeout(SHORT).ping("a"))
                    instanceof TargetUnavailableException);
    Peer old = rig.peer();
    old.channel().queueDeclare(Lab.podQueue("a"), false, true, true, null);

    link.restore();
    eventually()
        .until(() -> pod.runtime().health().toString().contains("another connection owns it"));
    if (Rig.isRabbitMq()) { // Qpid refuses the queue by closing the whole connection.
      assertThat(lab.work("the shared queue goes on")).isNotEmpty();
    }
    old.close();

    eventually().until(() -> pod.runtime().health().ready());
    clock.advance(COOLDOWN);
    assertThat(lab.session("a", "back")).isEqualTo("a:back");
  }

  /** RabbitMQ 3.10 resets the socket just after it has refused a login. */
  @Test
  @EnabledIf(ON_RABBITMQ)
  void aResetOfTheSocketNeverHidesARefusedLogin() {
    String uri = rig.uri().replaceFirst("//[^@]*@", "//guest:wrong@");

    List<CompletableFuture<String>> calls =
        many(
            50,
            i ->
                new LabClient(rig.runtime("caller", options -> options.uri(uri)))
                    .withTimeout(LONG)
                    .workLater("x"));

    assertThat(calls)
        .allSatisfy(
            call -> assertThat(failureOf(call)).hasMessageContaining("refused the user name"));
  }

  @Test
  void wrongCredentialsAndAMissingVirtualHostAreNamedAndNoPasswordIsShown() {
    Logs logs = rig.own(new Logs());
    String address = URI.create(rig.uri()).getHost() + ":" + URI.create(rig.uri()).getPort();
    Map<String, String> causes =
        Map.of(
            "amqp://guest:s3cret@" + address, "refused the user name or password",
            "amqp://" + URI.create(rig.uri()).getRawUserInfo() + "@" + address + "/nowhere",
                "the virtual host does not exist");

    causes.forEach(
        (uri, cause) -> {
          RpcRuntime runtime =
              rig.runtime(
                  "lab", options -> options.uri(uri).hostId("a").startTimeout(Duration.ofHours(1)));
          List<Throwable> failures =
              List.of(
                  catchThrowable(
                      () -> new LabClient(runtime).withTimeout(Duration.ofHours(1)).work("x")),
                  catchThrowable(
                      () -> runtime.serve(LabServer.bind(new LabService(text -> text)))));
          assertThat(failures)
              .allSatisfy(
                  failure ->
                      assertThat(failure)
                          .isInstanceOf(BrokerUnavailableException.class)
                          .hasMessageContaining(cause));
          assertThat(failures + " " + runtime + runtime.health() + logs.lines())
              .doesNotContain("s3cret");
          assertThat(logs.lines()).anyMatch(line -> line.contains(cause));
        });
  }
}
