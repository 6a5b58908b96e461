package release;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import java.util.concurrent.CompletableFuture;

/** Serves as the pod "old", and signs each answer. Its argument is the broker's URI. */
public final class Pod implements Lab {
  public static void main(String[] arguments) {
    RpcRuntime runtime = RpcRuntime.builder("lab").uri(arguments[0]).hostId("old").build();
    runtime.serve(LabServer.bind(new Pod()));
    System.out.println("Serving");
  }

  @Override
  public CompletableFuture<String> echoLater(String text) {
    return CompletableFuture.completedFuture(work(text));
  }

  @Override
  public String work(String text) {
    if (text.equals("bad")) {
      throw new RpcStatusException(409, "BAD_TEXT", "No.");
    }
    System.out.println("Ran " + text);
    return text + " by old";
  }

  @Override
  public String session(String hostId, String text) {
    return hostId + ":" + work(text);
  }
}
