package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcRuntime;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.PoolKey;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;
import dev.podrpc.rig.Rig;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyCommandsTest {
  private static final String QUEUE = "desks.request";

  @RpcService(queue = QUEUE, podQueue = "desks.{host}")
  interface Desks {
    @PerPod
    String open(@SessionKey(create = true) String key);

    @PerPod
    Stream<String> ask(@SessionKey String key);

    String score(@PoolKey(orAnyPod = true) String key);
  }

  /** Answers with the name of its pod. */
  private record Desk(String pod) implements Desks {
    @Override
    public String open(String key) {
      return pod;
    }

    @Override
    public Stream<String> ask(String key) {
      return Stream.of(pod, key);
    }

    @Override
    public String score(String key) {
      return pod;
    }
  }

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void aSessionKeyReachesItsOwner() {
    pod("a");
    pod("b").sessions(Desks.class).claim("one");

    for (int i = 0; i < 2; i++) {
      assertThat(session("ask", "one")).isEqualTo(new Cli(0, "\"b\"\n\"one\"\n", ""));
      assertThat(session("open", "one", "--create")).isEqualTo(new Cli(0, "\"b\"\n", ""));
    }
  }

  @Test
  void aKeyWithNoOwnerFailsUnlessItIsCreated() {
    RpcRuntime pod = pod("a");

    Cli refused = session("open", "new");
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).hasLineCount(1).contains("no pod owns the key \"new\"");
    assertThat(pod.sessions(Desks.class).keys()).isEmpty();

    assertThat(session("open", "new", "--create")).isEqualTo(new Cli(0, "\"a\"\n", ""));
    assertThat(pod.sessions(Desks.class).keys()).containsExactly("new");
  }

  @Test
  void aPodWhoseMethodDoesNotCreateAnswersANewKeyWith404() {
    pod("a");

    assertThat(session("ask", "new", "--create").err()).contains("404 ROUTE_NOT_FOUND");
  }

  @Test
  void aPoolKeyReachesItsPoolOrElseAnyPod() {
    pod("a");
    pod("b").pools(Desks.class).join("large");

    for (int i = 0; i < 3; i++) {
      assertThat(call("score", "large", "--pool")).isEqualTo(new Cli(0, "\"b\"\n", ""));
    }
    assertThat(call("score", "small", "--pool").status()).isEqualTo(1);
    assertThat(call("score", "small", "--pool", "--or-any-pod").out()).matches("\"[ab]\"\n");
  }

  @Test
  void aKeyThatDiffersFromTheArgumentFails() {
    RpcRuntime pod = pod("a");
    pod.sessions(Desks.class).claim("one");

    Cli result =
        run(
            "call",
            QUEUE,
            "POST",
            "/Desks/ask",
            "{\"key\":\"two\"}",
            "--key",
            "one",
            "--pod-queue",
            "desks.{host}",
            "--timeout",
            "3s");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).hasLineCount(1).contains("the same key");
  }

  @Test
  void podsListsKeysAndPoolsAsSafeText() {
    RpcRuntime pod = pod("a");
    pod.sessions(Desks.class).claim("a\tb\n\u001b[2J");
    pod.sessions(Desks.class).claim("c\\\", \"d");
    pod.pools(Desks.class).join("large");

    assertThat(run("pods", QUEUE).out())
        .hasLineCount(1)
        .endsWith("\tkeys (2): \"a?b??[2J\", \"c\\\\\\\", \\\"d\"\tpools (1): \"large\"\n");
  }

  @Test
  void podsCountsTheKeysThatItDoesNotList() {
    RpcRuntime pod = pod("a");
    for (int key = 100; key <= 200; key++) {
      pod.sessions(Desks.class).claim("" + key);
    }

    assertThat(run("pods", QUEUE).out())
        .contains("\tkeys (101): \"100\", ")
        .endsWith("\"199\", ...\n");
  }

  @ParameterizedTest
  @CsvSource({
    "q --key k --pod a, either --pod or --key",
    "q --create, need --key",
    "q --pool, need --key",
    "q --key k --pool --create, use --or-any-pod",
    "q --key k --or-any-pod, needs --pool",
    "q --pod-queue q.{host}, --pod-queue needs",
    "q --key k --pod-queue q, has no {host}",
    "q.{host} --key k, needs the shared queue",
    "q --key LONG, the limit is 512"
  })
  void optionsThatCannotRouteACallAreRefused(String arguments, String cause) {
    Cli result = run(("call " + arguments.replace("LONG", "k".repeat(513)) + " GET /x").split(" "));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).hasLineCount(1).contains(cause);
  }

  private RpcRuntime pod(String hostId) {
    RpcRuntime runtime = rig.runtime("desks", options -> options.hostId(hostId));
    rig.serve(runtime, KeyCommandsTest_DesksServer.bind(new Desk(hostId)));
    return runtime;
  }

  private Cli session(String method, String key, String... options) {
    return call(method, key, join(options, "--pod-queue", "desks.{host}"));
  }

  private Cli call(String method, String key, String... options) {
    String body = "{\"key\":\"" + key + "\"}";
    return run(
        join(
            new String[] {"call", QUEUE, "POST", "/Desks/" + method, body, "--key", key}, options));
  }

  private Cli run(String... arguments) {
    return Cli.run(join(arguments, "--uri", rig.uri()));
  }

  private static String[] join(String[] first, String... rest) {
    return Stream.concat(Stream.of(first), Stream.of(rest)).toArray(String[]::new);
  }
}
