package dev.podrpc.benchmarks;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A server and a caller of each {@link MediaProgram}, in this JVM. */
final class MediaPairs implements Closeable {
  final Map<MediaProgram, MediaCaller> callers = new EnumMap<>(MediaProgram.class);
  private final List<Closeable> servers = new ArrayList<>();

  MediaPairs(String uri) throws Exception {
    for (MediaProgram program : MediaProgram.values()) {
      MediaProgram.Served served = program.serve(uri, () -> {});
      servers.add(served.server());
      callers.put(program, program.connect(served.address()));
    }
  }

  @Override
  public void close() throws IOException {
    for (Closeable caller : callers.values()) {
      caller.close();
    }
    for (Closeable server : servers) {
      server.close();
    }
  }
}
