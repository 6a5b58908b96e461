package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.generated.Binding;
import dev.podrpc.rig.Rig;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * For each kind of change, old and new sides call each other, and {@code check} must agree with
 * what happened.
 */
class ChangesTest {
  /** A contract's body before and after, and a part of the finding. A safe change has none. */
  record Change(String before, String after, String finding) {}

  private static final String POD = "@PerPod void a(@HostId String host, int n);";
  private static final String CREATING = "@PerPod void a(@SessionKey(create = true) String host);";
  private static final String TYPED =
      "@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME) sealed interface P {} record X(int x) implements P {} P a();";

  private static final List<Change> CHANGES =
      List.of(
          new Change(
              "void a(boolean dryRun);",
              "void a(boolean simulate);",
              "request.dry_run: the field was removed or renamed"),
          new Change(
              "void a(boolean dryRun);",
              "void a(@JsonProperty(\"dry_run\") boolean simulate);",
              ""),
          new Change(
              "void a(int size);",
              "void a(@JsonAlias(\"size\") int length);",
              "now written as length"),
          new Change(
              "void a(@JsonAlias(\"length\") int size);",
              "void a(@JsonAlias(\"size\") int length);",
              ""),
          new Change(
              "record R(int price) {} R a();", "record R(int cost) {} R a();", "reply.price"),
          new Change(
              "record R(int x, int y) {} List<R> a();",
              "record R(int x) {} List<R> a();",
              "reply[].y"),
          new Change(
              "record R(int x, List<R> more) {} R a();",
              "record S(List<S> more, int x) {} S a();",
              ""),
          new Change("void a(int x);", "void a(int x, String note);", ""),
          new Change(
              "void a(int x, String y);", "record R(int x, String y) {} void a(@Body R r);", ""),
          new Change(
              "void a(int x);",
              "void a(int x, @JsonProperty(required = true) int y);",
              "newly required"),
          new Change(
              "record R(int x) {} R a();",
              "record R(int x, @JsonProperty(required = true) int y) {} R a();",
              "reply.y: the field is newly required"),
          new Change(
              "void a(int x);", "void a(long x);", "from integer (int32) to integer (int64)"),
          new Change(
              "record R(int x) {} R a();", "record R(Integer x) {} R a();", "to nullable integer"),
          new Change("void a(String id);", "void a(UUID id);", "the type changed"),
          new Change("Map<String, Long> a();", "Map<UUID, Long> a();", "its keys"),
          new Change("List<String> a();", "String[] a();", ""),
          new Change("enum E {A} E a();", "enum E {A, B} E a();", "new enum value B"),
          new Change(
              "enum E {A, @JsonEnumDefaultValue UNKNOWN} E a();",
              "enum E {A, B, @JsonEnumDefaultValue UNKNOWN} E a();",
              ""),
          new Change(
              "enum E {A, B} void a(E e);", "enum E {A} void a(E e);", "enum value B was removed"),
          new Change(TYPED, TYPED + " record Y(int y) implements P {}", "new subtype Y"),
          new Change(TYPED, TYPED.replace("int x", "int z"), "reply(X).x"),
          new Change(
              "@Rpc(value = \"GET /n\", unwrap = \"count\") int a();",
              "record R(int count) {} @Rpc(\"GET /n\") R a();",
              ""),
          new Change(
              "@Rpc(value = \"GET /n\", unwrap = \"count\") int a();",
              "@Rpc(value = \"GET /n\", unwrap = \"total\") int a();",
              "reply.count"),
          new Change(
              "@Rpc(\"GET /x/{id}\") void a(int id);",
              "@Rpc(\"GET /x/{key}\") void b(int key);",
              ""),
          new Change(
              "@Rpc(\"GET /x/{id}\") void a(int id);",
              "@Rpc(\"GET /x/{id}\") void a(String id);",
              "path value id"),
          new Change(
              "@Rpc(\"GET /x?size\") void a(int size);",
              "@Rpc(\"GET /x?limit\") void a(int limit);",
              "query.size"),
          new Change(
              "@Rpc(\"GET /x?size\") void a(int size);",
              "@Rpc(\"GET /x\") void a(int size);",
              "query.size"),
          new Change(
              "@Rpc(\"GET /x\") void a();", "@Rpc(\"GET /y\") void a();", "the route changed"),
          new Change("List<String> a();", "java.util.stream.Stream<String> a();", "and a stream"),
          new Change("void a(int x);", "void a(int x, Stream<String> s);", "parameter was added"),
          new Change("void a(int x, Stream<String> s);", "void a(int x);", "parameter was removed"),
          new Change("void a();", "void b();", "removed or renamed"),
          new Change("int a();", "@Rpc(timeoutMillis = 9000) int a(); void b();", ""),
          new Change("void a(int n);", POD, "per-pod marking"),
          new Change(POD, POD.replace("HostId", "SessionKey"), "a session key was added"),
          new Change("void a(String host);", "void a(@PoolKey String host);", "pool key was added"),
          new Change(CREATING, CREATING.replace("true", "false"), "create was turned off"),
          new Change(CREATING, CREATING.replace("(@", "(int added, @"), ""),
          new Change(POD, POD + " /*moved*/", "the queue changed"));

  @TempDir static Path folder;
  private static URLClassLoader loader;
  @RegisterExtension final Rig rig = new Rig();

  @BeforeAll
  static void compile() throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-parameters",
                "-d",
                folder.toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "-processor",
                "dev.podrpc.processor.RpcProcessor"));
    for (int i = 0; i < CHANGES.size(); i++) {
      arguments.add(write("before" + i, CHANGES.get(i).before()));
      arguments.add(write("after" + i, CHANGES.get(i).after()));
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, ChangesTest.class.getClassLoader());
  }

  static IntStream changes() {
    return IntStream.range(0, CHANGES.size());
  }

  @ParameterizedTest
  @MethodSource("changes")
  @Tag("slow")
  void checkAgreesWithAMixedFleet(int index) throws Exception {
    Change change = CHANGES.get(index);
    Class<?> before = loader.loadClass("before" + index + ".Api");
    Class<?> after = loader.loadClass("after" + index + ".Api");

    boolean worked = nothingIsLost(before, after, true) && nothingIsLost(after, before, false);
    Cli result = Cli.run("check", document(before), document(after));

    assertThat(worked).as("%s", change).isEqualTo(change.finding().isEmpty());
    assertThat(result.status()).as("%s gave %s", change, result).isEqualTo(worked ? 0 : 1);
    assertThat(result.out()).contains(change.finding());
  }

  /** Whether calls succeed, and the new side has every value that the old side sent or received. */
  private boolean nothingIsLost(Class<?> caller, Class<?> pod, boolean callerIsOld)
      throws ReflectiveOperationException {
    Samples samples = new Samples(1, false);
    Set<String> atPod = ConcurrentHashMap.newKeySet();
    Set<String> atCaller = new HashSet<>();
    Object service =
        Proxy.newProxyInstance(
            loader,
            new Class<?>[] {pod},
            (self, method, arguments) -> {
              Object result =
                  method.getReturnType() == Stream.class
                      ? Stream.of()
                      : samples.of(method.getGenericReturnType());
              flatten(new Object[] {arguments, result}, atPod);
              return result;
            });
    try (RpcRuntime runtime = rig.runtime("changes", options -> options.hostId("pod"))) {
      rig.serve(
          runtime,
          (Binding)
              loader
                  .loadClass(pod.getName() + "Server")
                  .getMethod("bind", pod)
                  .invoke(null, service));
      Object client =
          loader
              .loadClass(caller.getName() + "Client")
              .getConstructor(RpcRuntime.class)
              .newInstance(runtime);
      Method method =
          Stream.of(caller.getMethods()).min(Comparator.comparing(Method::getName)).orElseThrow();
      for (int i = 0; i < 20; i++) {
        Object[] arguments =
            Stream.of(method.getParameters())
                .map(
                    each ->
                        each.getName().equals("host")
                            ? "pod"
                            : each.getType() == Stream.class
                                ? Stream.of()
                                : samples.of(each.getParameterizedType()))
                .toArray();
        flatten(new Object[] {arguments, method.invoke(client, arguments)}, atCaller);
      }
    } catch (InvocationTargetException e) {
      assertThat(e.getCause()).isInstanceOf(RpcException.class);
      return false;
    }
    return callerIsOld ? atPod.containsAll(atCaller) : atCaller.containsAll(atPod);
  }

  private static void flatten(Object value, Set<String> leaves) {
    flatten(JsonMapper.shared().valueToTree(value), leaves);
  }

  private static void flatten(JsonNode value, Set<String> leaves) {
    if (value.isContainer()) {
      value.forEach(each -> flatten(each, leaves));
    } else if (!value.isNull() && !value.asString().equals("UNKNOWN")) {
      leaves.add(value.asString());
    }
  }

  private static String document(Class<?> contract) throws IOException {
    Cli result = Cli.run("schema", "--class-path", folder.toString(), contract.getName());
    return Files.writeString(folder.resolve(contract.getName() + ".json"), result.out()).toString();
  }

  private static String write(String name, String body) throws IOException {
    String source =
        "package %s; import com.fasterxml.jackson.annotation.*; import dev.podrpc.annotation.*; import java.util.*; import java.util.stream.Stream; @RpcService(queue = \"%s\") public interface Api { %s }";
    return Files.writeString(
            Files.createDirectories(folder.resolve(name)).resolve("Api.java"),
            source.formatted(
                name, body.contains("moved") ? "changes.moved" : "changes.request", body))
        .toString();
  }
}
