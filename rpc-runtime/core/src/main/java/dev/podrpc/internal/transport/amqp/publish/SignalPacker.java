package dev.podrpc.internal.transport.amqp.publish;

import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Packs the control messages of one batch that go to the same pod, if that pod reads such packs.
 * Those of one call keep their order. Only the writer's thread uses it.
 */
final class SignalPacker {
  /** Publishes one message to a control queue, behind those that it published before. */
  interface Output {
    void publish(
        String queue,
        String type,
        @Nullable String correlationId,
        Map<String, Object> headers,
        byte[] body)
        throws IOException;
  }

  private record Held(Outgoing.Signal signal, Pack.Member member) {}

  private final Output output;
  private final int maxBytes;
  private final Map<String, List<Held>> batch = new HashMap<>();

  SignalPacker(Output output, int maxBytes) {
    this.output = output;
    this.maxBytes = maxBytes;
  }

  /**
   * Writes a message now, or holds it until {@link #flush}.
   *
   * @throws IllegalArgumentException if the broker refuses it for its size
   */
  void add(Outgoing.Signal signal) throws IOException {
    Map<String, Object> headers = new HashMap<>(signal.headers());
    headers.put(Pack.MEMBER_TYPE, signal.type());
    Pack.Member member = new Pack.Member(signal.correlationId(), headers, signal.body());
    if (member.isSmall() && Math.min(maxBytes, signal.packBytes()) > 0) {
      batch
          .computeIfAbsent(signal.queue(), queue -> new ArrayList<>())
          .add(new Held(signal, member));
      return;
    }
    List<Held> earlier = batch.remove(signal.queue());
    if (earlier != null) {
      write(earlier);
    }
    writeSingly(signal);
  }

  void flush() throws IOException {
    for (List<Held> toOnePod : batch.values()) {
      write(toOnePod);
    }
    batch.clear();
  }

  private void write(List<Held> toOnePod) throws IOException {
    Outgoing.Signal first = toOnePod.get(0).signal();
    int limit = Math.min(maxBytes, first.packBytes());
    for (List<Held> run : Pack.divide(toOnePod, Held::member, limit)) {
      if (run.size() == 1 || !writePack(first.queue(), run, limit)) {
        for (Held held : run) {
          writeSingly(held.signal());
        }
      }
    }
  }

  /** Returns false if the pack is too large for the pod or for the broker. */
  private boolean writePack(String queue, List<Held> run, int limit) throws IOException {
    byte[] pack = Pack.ofRequests(run.stream().map(Held::member).toList());
    if (pack.length > limit) {
      return false;
    }
    try {
      output.publish(queue, Pack.TYPE, null, Map.of(), pack);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private void writeSingly(Outgoing.Signal signal) throws IOException {
    output.publish(
        signal.queue(),
        signal.type(),
        signal.correlationId(),
        signal.headers(),
        signal.type().equals(PodExchange.ITEMS) ? signal.body() : new byte[0]);
  }
}
