package dev.podrpc.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The caller's or the server's JVM of {@link Uploads}, which gives it orders on standard input. */
public final class UploadSide {
  private static final int CHUNK_BYTES = 256 * 1024;
  private static final int HEAP_SAMPLES = 8;

  private final int chunks;
  private final Map<MediaProgram, MediaCaller> callers = new EnumMap<>(MediaProgram.class);
  private final Deque<Closeable> opened = new ArrayDeque<>();
  private final AtomicInteger chunksSeen = new AtomicInteger();
  private final Queue<Long> heaps = new ConcurrentLinkedQueue<>();

  private UploadSide(int chunks) {
    this.chunks = chunks;
  }

  /** The argument is the number of chunks in an upload. */
  public static void main(String[] arguments) throws Exception {
    UploadSide side = new UploadSide(Integer.parseInt(arguments[0]));
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try {
      for (String order = orders.readLine(); order != null; order = orders.readLine()) {
        String[] words = order.split(" ", -1);
        System.out.println(side.obey(words[0], MediaProgram.valueOf(words[1]), words[2]));
      }
    } finally {
      for (Closeable each : side.opened) {
        each.close();
      }
    }
  }

  private String obey(String order, MediaProgram program, String address) throws Exception {
    return switch (order) {
      case "serve" -> serve(program);
      case "connect" -> connect(program, address);
      case "upload" -> Double.toString(mebibytesPerSecond(requireNonNull(callers.get(program))));
      case "heap" -> heaps.stream().map(String::valueOf).collect(Collectors.joining(" "));
      default -> throw new IllegalArgumentException("no such order: " + order);
    };
  }

  private String serve(MediaProgram program) throws Exception {
    sampleNextUpload();
    MediaProgram.Served served = program.serve(Main.uri(), this::onChunk);
    opened.add(served.server());
    return served.address();
  }

  private String connect(MediaProgram program, String address) throws Exception {
    sampleNextUpload();
    MediaCaller caller = program.connect(address);
    opened.add(caller);
    callers.put(program, caller);
    return "connected";
  }

  private double mebibytesPerSecond(MediaCaller caller) throws Exception {
    byte[] chunk = new byte[CHUNK_BYTES];
    new Random(1).nextBytes(chunk);
    long start = System.nanoTime();
    long bytes =
        caller.upload(
            Stream.generate(
                    () -> {
                      onChunk();
                      return chunk.clone();
                    })
                .limit(chunks));
    Contender.check(bytes == (long) chunks * CHUNK_BYTES);
    return bytes * 1e9 / (1 << 20) / (System.nanoTime() - start);
  }

  private void sampleNextUpload() {
    heaps.clear();
    chunksSeen.set(0);
  }

  private void onChunk() {
    int seen = chunksSeen.incrementAndGet();
    if (seen <= chunks && seen % (chunks / HEAP_SAMPLES) == 1) {
      ManagementFactory.getMemoryMXBean().gc();
      heaps.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }
  }
}
