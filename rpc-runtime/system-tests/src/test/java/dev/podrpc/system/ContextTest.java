package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTarget;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.ServeStale;
import io.micrometer.context.ContextSnapshotFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

class ContextTest extends LabTest {
  private static final RpcContext ACME =
      RpcContext.current().withHeader("Tenant", "ac\nmé 📚").withHeader("cc", "secret");

  private static String headers(String text) {
    return RpcContext.current().header("TENANT").orElse("-")
        + " "
        + RpcContext.current().header("CC").orElse("-");
  }

  @Test
  void headersArriveUnchangedOnEveryKindOfCallAndAreNeverLogged() {
    Logs logs = rig.own(new Logs());
    pod("a", ContextTest::headers);
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller);

    assertThat(ACME.call(() -> List.of(lab.work("x"), lab.workLater("x").join())))
        .containsOnly("ac\nmé 📚 secret");
    assertThat(
            ACME.call(() -> caller.sendRequest(RpcRequest.of(Lab.QUEUE, "GET", "/v1/echo?text=x")))
                .data())
        .contains("secret");
    assertThat(lab.work("x")).isEqualTo("- -");
    assertThat(logs.lines()).noneMatch(line -> line.contains("secret"));
    assertThat(ACME.toString()).doesNotContain("secret");
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void aDelayedRequestKeepsItsHeaders() {
    List<String> seen = new CopyOnWriteArrayList<>();
    pod("a", text -> "" + seen.add(headers(text)));

    ACME.run(() -> client().withTimeout(LONG).after(SHORT).echo("x"));

    eventually().untilAsserted(() -> assertThat(seen).containsExactly("ac\nmé 📚 secret"));
  }

  @Test
  void aHandlerPassesOnOnlyTheHeadersThatAreNamed() {
    LabClient nested = new LabClient(caller(options -> options.propagateHeaders("tenant")));
    pod("a", text -> text.equals("outer") ? nested.session("a", "inner") : headers(text));

    assertThat(ACME.call(() -> client().work("outer"))).isEqualTo("a:ac\nmé 📚 -");
  }

  @Test
  void aHandlerKnowsItsCallerAndItsTimeAndCanTakeThemToOtherThreads() {
    pod(
        "a",
        text -> {
          RpcContext context = RpcContext.current();
          assertThat(context.remaining().orElseThrow())
              .isBetween(Duration.ofSeconds(10), LONG.plusMillis(1));
          assertThat(context.detached().remaining()).isEmpty();
          assertThat(
                  Stream.of(
                      context.wrap(NEW_THREAD),
                      ContextSnapshotFactory.builder()
                          .build()
                          .captureAll()
                          .wrapExecutor(NEW_THREAD)))
              .map(
                  executor ->
                      CompletableFuture.supplyAsync(
                              () -> RpcContext.current().requestId(), executor)
                          .join())
              .containsOnly(context.requestId())
              .doesNotContain("");
          return context.caller();
        });

    assertThat(client().withTimeout(LONG).work("x")).isEqualTo("lab-caller");
    assertThat(RpcContext.current().remaining()).isEmpty();
  }

  @Test
  void aBadHeaderIsRefusedWithoutItsValue() {
    assertThatThrownBy(() -> ACME.withHeader("a b", "secret")).hasMessageContaining("\"a b\"");
    assertThatThrownBy(() -> ACME.withHeader("a", "secret\ud800"))
        .hasMessageContaining("surrogate")
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> ACME.withHeader("a", "secret".repeat(3000)))
        .hasMessageContaining("16384")
        .hasMessageNotContaining("secret");
  }

  @Test
  void aQueuePrefixKeepsFleetsApart() {
    pod("a", text -> "live");
    pod("a", text -> "staging", options -> options.queuePrefix("staging."));
    RpcRuntime staging = caller(options -> options.queuePrefix("staging."));
    LabClient lab = new LabClient(staging);

    lab.withTimeout(LONG).ping("a");
    assertThat(List.of(lab.work("x"), lab.session("a", "x"), client().work("x")))
        .containsExactly("staging", "a:staging", "live");
    staging.targetControl("test").holdOpen(RpcTarget.pod(Lab.class, "a"), "gone");
    assertThatThrownBy(() -> lab.session("a", "x"))
        .isInstanceOf(CircuitOpenException.class)
        .hasMessageContaining("staging.lab.request.a");
  }

  @RpcService(queue = "stale.request")
  interface Prices {
    @ServeStale(maxAgeSeconds = 60)
    @Rpc("GET /price")
    String price();
  }

  @Test
  void aStaleResultGoesOnlyToACallWithTheSameHeaders() {
    RpcRuntime runtime = caller();
    rig.serve(runtime, ContextTest_PricesServer.bind(() -> "9"));
    Prices prices = new ContextTest_PricesClient(runtime);
    ACME.run(prices::price);
    runtime.targetControl("test").holdOpen(RpcTarget.shared(Prices.class), "down");

    assertThat(ACME.call(prices::price)).isEqualTo("9");
    fails(
        1, CircuitOpenException.class, () -> ACME.withHeader("tenant", "other").run(prices::price));
  }
}
