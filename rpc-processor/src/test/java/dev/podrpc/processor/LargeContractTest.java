package dev.podrpc.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.generated.Binding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeContractTest {
  @TempDir Path folder;

  @Test
  @Tag("slow")
  void theLargestContractCompilesAndBindsEveryMethod() throws Exception {
    Build build =
        new Build(folder)
            .source("Api.java", ProcessorTiming.contract("Api", 2000))
            .source(
                "Binder.java",
                """
                public class Binder implements java.util.concurrent.Callable<Object> {
                  public Object call() {
                    try (var runtime = dev.podrpc.RpcRuntime.builder("test").uri("amqp://127.0.0.1:1").build()) {
                      return ApiServer.bind(new ApiClient(runtime));
                    }
                  }
                }
                """);

    assertThat(build.javac()).isEmpty();
    assertThat(((Binding) build.instance("Binder", Callable.class).call()).handlers())
        .hasSize(2000);
  }

  @Test
  void oneMoreMethodGivesOneError() throws IOException {
    Build build = new Build(folder).source("Api.java", ProcessorTiming.contract("Api", 2001));

    assertThat(build.javac())
        .singleElement()
        .asString()
        .contains("[podrpc:contract-too-large] Api has more than 2000 methods");
  }
}
