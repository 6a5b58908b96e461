package dev.podrpc.benchmarks;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSessions;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** The pod of {@link Keys} that is killed. It runs in a JVM of its own, and ends with its input. */
public final class KeyOwner {
  private static final int THREADS = 8;

  private KeyOwner() {}

  /**
   * Takes the keys' prefix, their number and the lease. Prints the claims that it made a second.
   */
  public static void main(String[] arguments) throws Exception {
    int count = Integer.parseInt(arguments[1]);
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (RpcRuntime pod =
        Podrpc.builder(Main.uri())
            .hostId("owner" + ProcessHandle.current().pid())
            .keyLease(Duration.parse(arguments[2]))
            .build()) {
      pod.serve(RoomsServer.bind(new Rooms.Service()));
      RpcSessions rooms = pod.sessions(Rooms.class);
      List<Callable<Boolean>> claims =
          IntStream.range(0, count)
              .<Callable<Boolean>>mapToObj(i -> () -> rooms.claim(arguments[0] + i))
              .toList();
      long start = System.nanoTime();
      for (Future<Boolean> claimed : threads.invokeAll(claims)) {
        Contender.check(claimed.get());
      }
      System.out.println(count * 1e9 / (System.nanoTime() - start));
      System.in.transferTo(OutputStream.nullOutputStream());
    } finally {
      threads.shutdown();
    }
  }
}
