package dev.podrpc.chaos;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSessions;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A pod that writes down each run before it answers, in a file that outlives a SIGKILL. */
final class ChaosPod implements Numbered, NumberedEvents {
  private final OutputStream runs;
  private volatile long hangsUntil = System.nanoTime();

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Reconnections reconnections;

  private final String hostId;
  private final RpcSessions sessions;
  private final KeyLog keyLog;

  /** They keep a claim and its entry in the log together, so that no release comes between. */
  private final Map<String, Object> keyLocks = new ConcurrentHashMap<>();

  private ChaosPod(OutputStream runs, KeyLog keyLog, RpcRuntime runtime) {
    this.keyLog = keyLog;
    hostId = runtime.hostId();
    sessions = runtime.sessions(Numbered.class);
    sessions.onLost(
        key -> keyLog.add(KeyLog.Event.LOST, key, System.nanoTime(), System.nanoTime()));
    this.runs = runs;
    reconnections = new Reconnections(runtime, timer);
  }

  /** Takes the file of runs, the file of its {@link KeyLog}, and then the URIs of the nodes. */
  public static void main(String[] arguments) throws IOException {
    RpcRuntime runtime =
        RpcRuntime.builder("chaos")
            .uri(Arrays.copyOfRange(arguments, 2, arguments.length))
            .quorumQueues(true)
            .method("Numbered.writeLimited", MethodPolicy.builder().maxConcurrency(2).build())
            .startTimeout(Duration.ofMinutes(1))
            .build();
    ChaosPod pod =
        new ChaosPod(
            new FileOutputStream(arguments[0]),
            new KeyLog(new FileOutputStream(arguments[1])),
            runtime);
    runtime.subscribe(NumberedEvents.QUEUE, NumberedEventsSubscriber.bind(pod));
    runtime.serve(NumberedServer.bind(pod));
    System.out.println("Serving as " + runtime.hostId());
  }

  @Override
  public String read(int number) {
    sleepUntil(hangsUntil);
    return run("read", number);
  }

  @Override
  public String write(int number) {
    sleepUntil(hangsUntil);
    return run("write", number);
  }

  @Override
  public String writeLimited(int number) {
    sleepUntil(hangsUntil);
    return run("limited", number);
  }

  @Override
  public String writeLarge(int number, String padding) {
    sleepUntil(hangsUntil);
    return run("large", number);
  }

  @Override
  public CompletableFuture<String> writeOnPod(String hostId, int number) {
    return CompletableFuture.completedFuture(run(hostId, number));
  }

  @Override
  public String writeInSession(String key, int number, long sentAt, boolean thenRelease) {
    long start = System.nanoTime();
    String answer = run(Ledger.SESSION, number);
    sleepUntil(start + MILLISECONDS.toNanos(10));
    keyLog.add(KeyLog.Event.HANDLED, key, sentAt, start);
    if (thenRelease) {
      release(key, sentAt);
    }
    return answer;
  }

  @Override
  public boolean claim(String hostId, String key, long sentAt) {
    synchronized (lockOf(key)) {
      boolean claimed = sessions.claim(key);
      if (claimed) {
        keyLog.add(KeyLog.Event.CLAIMED, key, sentAt, System.nanoTime());
      }
      return claimed;
    }
  }

  @Override
  public String ownerOf(String key) {
    return hostId;
  }

  @Override
  public Set<String> keysOf(String hostId) {
    return sessions.keys();
  }

  @Override
  public CompletableFuture<String> burn(int millis, int replySize) {
    sleepUntil(System.nanoTime() + MILLISECONDS.toNanos(millis));
    return CompletableFuture.completedFuture("x".repeat(replySize));
  }

  @Override
  public Stream<Integer> count(int first, int count) {
    sleepUntil(hangsUntil);
    return IntStream.range(first, first + count).boxed();
  }

  @Override
  public Stream<Integer> mirror(Stream<Integer> numbers) {
    sleepUntil(hangsUntil);
    return numbers;
  }

  @Override
  public void poison() {
    Runtime.getRuntime().halt(1);
  }

  @Override
  public void hang(String hostId, int millis) {
    hangsUntil = System.nanoTime() + MILLISECONDS.toNanos(millis);
  }

  @Override
  public Footprint footprint(String hostId) {
    return Footprint.take();
  }

  @Override
  public Flow.Publisher<Integer> ticks(String hostId) {
    return subscriber -> {
      SubmissionPublisher<Integer> ticks = new SubmissionPublisher<>(timer, 4096);
      ticks.subscribe(subscriber);
      tick(ticks, 0);
    };
  }

  @Override
  public long connectedAt(String hostId) {
    return reconnections.latest();
  }

  /** It takes a while before it writes, so that a pod that dies is likely to hold some events. */
  @Override
  public void happened(int number) {
    sleepUntil(hangsUntil);
    sleepUntil(System.nanoTime() + MILLISECONDS.toNanos(100));
    run(Ledger.EVENT, number);
  }

  private void release(String key, long sentAt) {
    synchronized (lockOf(key)) {
      long start = System.nanoTime();
      try {
        sessions.release(key);
      } finally {
        keyLog.add(KeyLog.Event.RELEASED, key, sentAt, start);
      }
    }
  }

  private Object lockOf(String key) {
    return keyLocks.computeIfAbsent(key, absent -> new Object());
  }

  private void tick(SubmissionPublisher<Integer> ticks, int number) {
    if (ticks.hasSubscribers()) {
      ticks.submit(number);
      Future<?> unused = timer.schedule(() -> tick(ticks, number + 1), 200, MILLISECONDS);
    }
  }

  private static void sleepUntil(long instant) {
    while (instant - System.nanoTime() > 0) {
      LockSupport.parkNanos(instant - System.nanoTime());
    }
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
