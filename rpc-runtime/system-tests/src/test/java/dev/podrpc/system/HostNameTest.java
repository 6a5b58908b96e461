package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcHealth;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JVM reads its hosts file's name only at start-up, so the runtime is in a child process. */
class HostNameTest extends LabTest {
  private static final String DOWN = "127.0.0.2 broker.test\n";
  private static final String UP = "127.0.0.1 broker.test\n";

  @TempDir Path directory;

  @Test
  @Tag("slow")
  void aNameIsResolvedAgainAndEachOfItsAddressesIsTried() throws IOException {
    Child child = start("", rig.uri());
    child.awaitOutput("does not resolve");

    Files.writeString(directory.resolve("hosts"), DOWN);
    child.awaitOutput("(127.0.0.2): ConnectException");
    Files.writeString(directory.resolve("hosts"), DOWN + UP);

    assertThat(child.awaitSuccess()).endsWith("ready\n");
  }

  @Test
  void aWrongPasswordIsReportedAlthoughAnotherAddressIsDown() throws IOException {
    Child child = start(DOWN + UP, rig.uri().replaceFirst("//[^@]*@", "//guest:wrong@"));

    child.awaitOutput("refused the user name or password");

    eventually()
        .during(Duration.ofSeconds(2))
        .until(
            () ->
                !child.output().split("refused the user name", 2)[1].contains("ConnectException"));
  }

  private Child start(String hosts, String uri) throws IOException {
    Path file = Files.writeString(directory.resolve("hosts"), hosts);
    String options =
        "-Djdk.net.hosts.file="
            + file
            + " -Dsun.net.inetaddr.ttl=0 -Dsun.net.inetaddr.negative.ttl=0";
    return rig.own(
        Child.java(
            HealthPrinter.class,
            "64m",
            Map.of("JAVA_TOOL_OPTIONS", options),
            directory.resolve("output"),
            uri.replace("127.0.0.1", "broker.test")));
  }

  /** Prints a runtime's health until it is ready. */
  static final class HealthPrinter {
    public static void main(String[] arguments) throws InterruptedException {
      RpcRuntime runtime = RpcRuntime.builder("printer").uri(arguments[0]).build();
      for (RpcHealth health = runtime.health(); !health.ready(); health = runtime.health()) {
        System.out.println(health);
        Thread.sleep(20);
      }
      System.out.println("ready");
    }

    private HealthPrinter() {}
  }
}
