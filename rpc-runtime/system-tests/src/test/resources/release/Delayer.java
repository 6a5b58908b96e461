package release;

import dev.podrpc.RpcRuntime;
import java.time.Duration;

/** Leaves delayed requests in the broker, and exits. Its argument is the broker's URI. */
public final class Delayer {
  public static void main(String[] arguments) {
    try (RpcRuntime runtime = RpcRuntime.builder("old-caller").uri(arguments[0]).build()) {
      LabClient lab = new LabClient(runtime).withTimeout(Duration.ofSeconds(30));
      lab.after(Duration.ofMillis(2500)).work("stored work");
      lab.after(Duration.ofMillis(2700)).echoLater("stored echo");
      lab.after(Duration.ofMillis(2900)).session("new", "stored session");
    }
  }
}
