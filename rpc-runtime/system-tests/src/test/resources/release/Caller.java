package release;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Makes every kind of call, and prints each answer. Its argument is the broker's URI. */
public final class Caller {
  public static void main(String[] arguments) {
    try (RpcRuntime runtime = RpcRuntime.builder("old-caller").uri(arguments[0]).build()) {
      LabClient lab = new LabClient(runtime).withTimeout(Duration.ofSeconds(30));
      List<CompletableFuture<String>> burst =
          IntStream.range(0, 500).mapToObj(i -> lab.echoLater("echo " + i)).toList();
      burst.forEach(call -> System.out.println("= " + call.join()));
      IntStream.range(0, 20).forEach(i -> System.out.println("= " + lab.work("work " + i)));
      for (String pod : List.of("old", "new")) {
        lab.ping(pod);
        System.out.println("= " + lab.session(pod, "session"));
        try {
          lab.session(pod, "bad");
        } catch (RpcStatusException e) {
          System.out.println("= " + pod + ":" + e.statusCode() + " " + e.reason());
        }
      }
    }
  }
}
