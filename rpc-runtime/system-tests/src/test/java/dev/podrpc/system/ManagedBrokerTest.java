package dev.podrpc.system;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcCredentials;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Default queue types, policies and permissions. Each test has a virtual host of its own. */
@EnabledIfSystemProperty(named = RabbitCluster.SBIN, matches = ".+")
class ManagedBrokerTest extends PrivateNodeFixture {
  private static final AtomicInteger HOSTS = new AtomicInteger();
  private static final String HAS_DEFAULT_TYPES = "hasDefaultQueueTypes";

  private String host;

  @BeforeAll
  static void start(@TempDir Path directory) {
    startNode(directory);
    node.ctl("add_user", "caller", "secret");
    node.ctl("add_user", "server", "secret");
  }

  static boolean hasDefaultQueueTypes() {
    return !node.ctl("version").startsWith("3.10");
  }

  @BeforeEach
  void addVirtualHost() {
    host = "host" + HOSTS.incrementAndGet();
    node.ctl("add_vhost", host);
    grant("guest", ".*", ".*", ".*");
  }

  @Override
  Rig newRig() {
    return new Rig(() -> node.uri() + "/" + host);
  }

  @Test
  @EnabledIf(HAS_DEFAULT_TYPES)
  void aQueueThatIsQuorumByDefaultFailsNoCallInRollingRestarts() {
    setDefaultType("quorum");
    Pod old = pod("p0", text -> text, options -> options.closeTimeout(LONG));
    LabClient lab = client().withTimeout(LONG);
    AtomicBoolean rolling = new AtomicBoolean(true);
    List<CompletableFuture<Boolean>> callers =
        many(
            32,
            i ->
                inBackground(
                    () -> {
                      while (rolling.get()) {
                        lab.work("x");
                      }
                      return true;
                    }));

    for (int i = 1; i <= 8; i++) {
      Pod next = pod("p" + i, text -> text, options -> options.closeTimeout(LONG));
      eventually().until(() -> next.runs().size() > 300);
      old.runtime().close();
      old = next;
    }

    rolling.set(false);
    assertThat(callers.stream().map(CompletableFuture::join)).containsOnly(true);
    assertThat(node.ctl("list_queues", "-p", host, "name", "type"))
        .contains(Lab.QUEUE + "\tquorum");
  }

  @ParameterizedTest
  @CsvSource({"classic, quorum", "quorum, classic"})
  @EnabledIf(HAS_DEFAULT_TYPES)
  void aQueueKeepsItsRequestsWhenTheDefaultTypeChanges(String before, String after) {
    setDefaultType(before);
    pod("a").runtime().close();
    rig.peer().publish(Lab.QUEUE, null, work("waiting"));
    setDefaultType(after);

    Pod pod = pod("b");

    eventually().untilAsserted(() -> assertThat(pod.runs()).containsExactly("waiting"));
  }

  @Test
  void anExistingQueueIsUsedWhateverQuorumQueuesSays() {
    Peer peer = rig.peer();
    peer.declare(Lab.QUEUE, Map.of("x-queue-type", "quorum"));
    pod("a").runtime().close();
    assertThat(peer.tryDelete(Lab.QUEUE)).isTrue();
    peer.declare(Lab.QUEUE);

    Pod pod = pod("b", text -> text, options -> options.quorumQueues(true));

    assertThat(client().work("x")).isEqualTo("x");
    assertThat(pod.runtime().health().warnings())
        .singleElement()
        .asString()
        .contains("classic queue");
    assertThat(peer.tryDelete(Lab.QUEUE)).isTrue();
    eventually().until(() -> pod.runtime().health().warnings().isEmpty());
    peer.declare(Lab.QUEUE, Map.of("x-queue-type", "quorum"));
  }

  @ParameterizedTest(name = "the pod may use the delay queues: {0}")
  @ValueSource(booleans = {true, false})
  void aPolicyThatShortensEveryTtlMakesNoRequestEarly(boolean podMayDelay) throws IOException {
    node.ctl(
        "set_policy", "-p", host, "--apply-to", "queues", "short", ".*", "{\"message-ttl\":500}");
    grantFromManual("server", podMayDelay ? List.of("server", "delays") : List.of("server"));
    Map<String, Long> ranAt = new ConcurrentHashMap<>();
    pod("a", text -> String.valueOf(ranAt.put(text, System.nanoTime())), as("server"));
    LabClient.Delayed later = client().withTimeout(LONG).after(Duration.ofSeconds(5));

    long start = System.nanoTime();
    later.work("once");
    later.echo("idempotent");
    later.session("a", "own");

    eventually().until(() -> ranAt.size() == 3);
    assertThat(ranAt.values()).allMatch(at -> at - start >= SECONDS.toNanos(5));
  }

  @Test
  void aDelayQueueThatExpiredMakesNoRequestEarly() {
    AtomicLong ranAt = new AtomicLong();
    Pod pod = pod("a", text -> String.valueOf(ranAt.getAndSet(System.nanoTime())));
    LabClient.Delayed later = client().withTimeout(LONG).after(Duration.ofMillis(3200));
    later.work("declares the queue");
    node.ctl(
        "set_policy",
        "-p",
        host,
        "--apply-to",
        "queues",
        "brief",
        "^podrpc\\.delay\\.v2\\.5$",
        "{\"expires\":100}");
    eventually().until(() -> !node.ctl("list_queues", "-p", host, "name").contains("v2.5"));
    node.ctl("clear_policy", "-p", host, "brief");

    long start = System.nanoTime();
    later.work("skips it");

    eventually().until(() -> pod.runs().contains("skips it") && ranAt.get() - start > 0);
    assertThat(ranAt.get() - start).isGreaterThan(MILLISECONDS.toNanos(3200));
  }

  @Test
  void aQueueThatRejectsPublishesMakesCallsTimeOutAndOpensTheBreaker() {
    rig.peer().declare(Lab.QUEUE, Map.of("x-max-length", 0, "x-overflow", "reject-publish"));
    LabClient lab = client();

    many(5, i -> lab.workLater("x"))
        .forEach(call -> assertThat(failureOf(call)).isInstanceOf(RpcTimeoutException.class));

    fails(1, CircuitOpenException.class, () -> lab.work("x"));
  }

  @Test
  void thePermissionsThatTheManualListsAreEnough() throws IOException {
    grantFromManual("server", List.of("server", "control", "delays"));
    grantFromManual("caller", List.of("caller"));
    Pod pod = pod("a", text -> text, as("server"));
    LabClient lab = new LabClient(caller(as("caller"))).withTimeout(LONG);
    assertThat(lab.work("shared") + lab.session("a", "own")).isEqualTo("shareda:own");
    assertThatThrownBy(() -> lab.after(SHORT).work("refused"))
        .hasMessageContainingAll("lacks a permission", "podrpc.delay.");

    grantFromManual("caller", List.of("caller", "control", "delays"));
    RpcRuntime delaying = caller(as("caller"));
    new LabClient(delaying).withTimeout(LONG).after(SHORT).work("later");

    eventually()
        .untilAsserted(() -> assertThat(pod.runs()).containsExactly("shared", "own", "later"));
    assertThat(delaying.pods(Lab.class)).containsExactly("a");
    assertThat(delaying.health().warnings()).isEmpty();
    assertThat(pod.runtime().health()).hasToString("ready");
  }

  @Test
  void aMissingPermissionIsNamedAtStartUpOrInHealth() {
    grant("server", ".*", "^lab", ".*");
    grant("caller", "^$", ".*", ".*");

    assertThatThrownBy(() -> pod("a", text -> text, as("server")))
        .hasMessageContaining("lacks the write permission on amq.default");
    RpcRuntime caller = rig.runtime("caller", as("caller"));
    eventually()
        .untilAsserted(
            () ->
                assertThat(caller.health().toString())
                    .contains("not ready", "lacks a permission", "amq.gen-"));
  }

  @Test
  void thePermissionsOfTheFirstChainStillDelayRequests() {
    String allowed = "^(amq\\.gen-|amq\\.default$|lab\\.request|podrpc\\.delay\\.v1\\.)";
    grant("caller", allowed, allowed, allowed);
    grant("server", allowed, allowed, allowed);
    Logs logs = rig.own(new Logs());
    Pod pod = pod("a", text -> text, as("server"));
    RpcRuntime caller = caller(as("caller"));
    LabClient lab = new LabClient(caller).withTimeout(LONG);

    lab.after(SHORT).work("first");
    lab.after(Duration.ofMillis(700)).work("second");

    eventually()
        .untilAsserted(() -> assertThat(pod.runs()).containsExactlyInAnyOrder("first", "second"));
    assertThat(caller.health().toString()).startsWith("ready").contains("they use podrpc.delay.v1");
    assertThat(pod.runtime().health().toString()).startsWith("ready").contains("can run twice");
    assertThat(logs.lines())
        .filteredOn(line -> line.contains("they use podrpc.delay.v1"))
        .hasSize(1);
  }

  private UnaryOperator<RpcRuntime.Builder> as(String user) {
    return options -> options.credentials(() -> RpcCredentials.password(user, "secret"));
  }

  private void setDefaultType(String type) {
    node.ctl("update_vhost_metadata", host, "--default-queue-type", type);
  }

  private void grant(String user, String configure, String write, String read) {
    node.ctl("set_permissions", "-p", host, user, configure, write, read);
  }

  /** Grants exactly what the named rows of the manual's table of permissions list. */
  private void grantFromManual(String user, List<String> rows) throws IOException {
    List<String> manual = Files.readAllLines(Rig.root().resolve("docs/reference/broker.md"));
    Map<String, String> starts =
        Map.of(
            "caller",
            "| Every runtime",
            "server",
            "| (Every runtime|A server)",
            "control",
            "| Cancellation",
            "delays",
            "| Delayed requests");
    List<String> columns =
        many(
            3,
            column ->
                rows.stream()
                    .flatMap(
                        row ->
                            manual.stream()
                                .filter(line -> line.matches("\\" + starts.get(row) + ".*")))
                    .flatMap(
                        line ->
                            Pattern.compile("`([^`]+)`")
                                .matcher(line.split("\\|", -1)[column + 2])
                                .results())
                    .map(
                        name ->
                            name.group(1)
                                .replace("<queue>", Lab.QUEUE)
                                .replace(".", "\\.")
                                .replace("*", ".*"))
                    .collect(Collectors.joining("|", "^(", ")$")));
    grant(user, columns.get(0), columns.get(1), columns.get(2));
  }
}
