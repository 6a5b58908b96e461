package dev.podrpc.chaos;

import dev.podrpc.RpcRuntime;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** A pod that writes down each run before it answers, in a file that outlives a SIGKILL. */
final class ChaosPod implements Numbered {
  private final OutputStream runs;

  private ChaosPod(OutputStream runs) {
    this.runs = runs;
  }

  /** Takes the file of runs, and then the URIs of the nodes. */
  public static void main(String[] arguments) throws IOException {
    RpcRuntime runtime =
        RpcRuntime.builder("chaos")
            .uri(Arrays.copyOfRange(arguments, 1, arguments.length))
            .quorumQueues(true)
            .startTimeout(Duration.ofMinutes(1))
            .build();
    runtime.serve(NumberedServer.bind(new ChaosPod(new FileOutputStream(arguments[0]))));
    System.out.println("Serving as " + runtime.hostId());
  }

  @Override
  public String read(int number) {
    return run("read", number);
  }

  @Override
  public String write(int number) {
    return run("write", number);
  }

  @Override
  public CompletableFuture<String> writeOnPod(String hostId, int number) {
    return CompletableFuture.completedFuture(run(hostId, number));
  }

  @Override
  public Footprint footprint(String hostId) {
    return Footprint.take();
  }

  private synchronized String run(String kind, int number) {
    try {
      runs.write(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return kind + " " + number;
  }
}
