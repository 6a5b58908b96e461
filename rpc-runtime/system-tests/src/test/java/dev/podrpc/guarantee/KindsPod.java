package dev.podrpc.guarantee;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRuntime;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A pod that writes down each run as it starts, in a file that outlives a SIGKILL. */
final class KindsPod implements Kinds {
  private final OutputStream runs;
  private volatile long hangsUntil = System.nanoTime();

  private KindsPod(OutputStream runs) {
    this.runs = runs;
  }

  /** Takes the file of runs, and then the broker's URIs. SIGTERM closes it. */
  public static void main(String[] arguments) throws IOException {
    String[] uris = Arrays.copyOfRange(arguments, 1, arguments.length);
    KindsPod pod = new KindsPod(new FileOutputStream(arguments[0]));
    RpcRuntime runtime =
        RpcRuntime.builder("kinds")
            .uri(uris)
            .quorumQueues(arguments.length > 2) // As the manual says for a cluster.
            .method("Kinds.*Limited", MethodPolicy.builder().maxConcurrency(2).build())
            .build();
    Runtime.getRuntime().addShutdownHook(new Thread(runtime::close));
    runtime.serve(KindsServer.bind(pod));
    runtime.sessions(Kinds.class).claim(ROOM);
    runtime.pools(Kinds.class).join(POOL);
    pod.subscribe(runtime, KindsEvents.DEFAULT_QUEUE);
    RpcRuntime onQuorum = RpcRuntime.builder("kinds").uri(uris).quorumQueues(true).build();
    Runtime.getRuntime().addShutdownHook(new Thread(onQuorum::close));
    pod.subscribe(onQuorum, KindsEvents.QUORUM_QUEUE);
    System.out.println("Serving");
  }

  @Override
  public String read(String id, int millis, String padding) {
    return run(id, millis);
  }

  @Override
  public String write(String id, int millis, String padding) {
    return run(id, millis);
  }

  @Override
  public CompletableFuture<String> readLater(String id, int millis) {
    writeDown(id);
    return new CompletableFuture<String>().completeOnTimeout(id, nanosOf(millis), NANOSECONDS);
  }

  @Override
  public CompletableFuture<String> writeLater(String id, int millis) {
    return readLater(id, millis);
  }

  @Override
  public CompletableFuture<String> readQuickly(String id) {
    return CompletableFuture.completedFuture(run(id, 0));
  }

  @Override
  public CompletableFuture<String> writeQuickly(String id) {
    return readQuickly(id);
  }

  @Override
  public String readOnPod(String hostId, String id) {
    return run(id, 0);
  }

  @Override
  public String writeOnPod(String hostId, String id) {
    return run(id, 0);
  }

  @Override
  public String readInSession(String room, String id) {
    return run(id, 0);
  }

  @Override
  public String writeInSession(String room, String id) {
    return run(id, 0);
  }

  @Override
  public String readInPool(String pool, String id, int millis) {
    return run(id, millis);
  }

  @Override
  public String writeInPool(String pool, String id, int millis) {
    return run(id, millis);
  }

  @Override
  public String readLimited(String id, int millis) {
    return run(id, millis);
  }

  @Override
  public String writeLimited(String id, int millis) {
    return run(id, millis);
  }

  @Override
  public Stream<String> readItems(String id) {
    writeDown(id);
    return id.chars().mapToObj(Character::toString).map(each -> after(40, each));
  }

  @Override
  public Stream<String> writeItems(String id) {
    return readItems(id);
  }

  @Override
  public Stream<String> readBothWays(String id, Stream<String> items) {
    writeDown(id);
    return items.map(each -> after(20, each));
  }

  @Override
  public Stream<String> writeBothWays(String id, Stream<String> items) {
    return readBothWays(id, items);
  }

  @Override
  public CompletableFuture<String> burn(int millis, String padding, int replySize) {
    return CompletableFuture.completedFuture(after(millis, "x").repeat(replySize));
  }

  @Override
  public CompletableFuture<String> burnInPool(
      String pool, int millis, String padding, int replySize) {
    return burn(millis, padding, replySize);
  }

  @Override
  public void hang(String hostId, int millis) {
    hangsUntil = System.nanoTime() + MILLISECONDS.toNanos(millis);
  }

  /** An event is written down last, so that one whose pod dies half way counts as not handled. */
  private void subscribe(RpcRuntime runtime, String queue) {
    runtime.subscribe(
        queue,
        KindsEventsSubscriber.bind(id -> writeDown(after(150, KindsEvents.runOf(queue, id)))));
  }

  private String run(String id, int millis) {
    writeDown(id);
    return after(millis, id);
  }

  private long nanosOf(int millis) {
    return Math.max(MILLISECONDS.toNanos(millis), hangsUntil - System.nanoTime());
  }

  private String after(int millis, String result) {
    try {
      NANOSECONDS.sleep(nanosOf(millis));
      return result;
    } catch (InterruptedException e) {
      throw new CancellationException("interrupted");
    }
  }

  private synchronized void writeDown(String id) {
    try {
      runs.write((id + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
