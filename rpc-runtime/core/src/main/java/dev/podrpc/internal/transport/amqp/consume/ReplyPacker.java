package dev.podrpc.internal.transport.amqp.consume;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.transport.amqp.pack.Pack;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Packs the replies of one batch that go to the same caller, if that caller reads packs. The parts
 * of a stream keep their order. Only the writer's thread uses it.
 */
final class ReplyPacker {
  private static final Map<String, Object> QUICK = Map.of(Pack.QUICK, 1L);

  private record Destination(ReplyWriter writer, String replyTo, int maxBytes) {}

  private record Held(ReplyWriter.Answer answer, Pack.Member member) {}

  private final Map<Destination, List<Held>> batch = new HashMap<>();

  /** Writes a reply now, or holds it until {@link #flush}. */
  void add(ReplyWriter.Answer answer) throws IOException {
    int maxBytes = answer.writer().maxPackBytes(answer.request());
    if (maxBytes <= 0) {
      answer.writer().write(answer.request(), answer.reply(), null);
      return;
    }
    Held held =
        new Held(
            answer,
            new Pack.Member(
                requireNonNull(answer.request().id()), headersOf(answer), answer.reply()));
    if (held.member().isSmall()) {
      batch
          .computeIfAbsent(
              new Destination(answer.writer(), answer.request().queue(), maxBytes),
              absent -> new ArrayList<>())
          .add(held);
    } else {
      flushFor(answer.writer(), answer.request());
      writeSingly(List.of(held));
    }
  }

  /** Writes what it holds for the sender of a request. */
  void flushFor(ReplyWriter writer, ReplyAddress request) throws IOException {
    Destination to = new Destination(writer, request.queue(), writer.maxPackBytes(request));
    List<Held> held = batch.remove(to);
    if (held != null) {
      write(to, held);
    }
  }

  void flush() throws IOException {
    for (Map.Entry<Destination, List<Held>> caller : batch.entrySet()) {
      write(caller.getKey(), caller.getValue());
    }
    batch.clear();
  }

  private static Map<String, Object> headersOf(ReplyWriter.Answer answer) {
    Map<String, Object> own = answer.request().headers();
    if (!answer.isQuick() || own.isEmpty()) {
      return answer.isQuick() ? QUICK : own;
    }
    Map<String, Object> both = new HashMap<>(own);
    both.putAll(QUICK);
    return both;
  }

  private static void write(Destination to, List<Held> held) throws IOException {
    for (List<Held> run : Pack.divide(held, Held::member, to.maxBytes())) {
      if (run.size() == 1 || !writePack(to, run)) {
        writeSingly(run);
      }
    }
  }

  /** Returns false if the pack is too large for the caller or for the broker. */
  private static boolean writePack(Destination to, List<Held> run) throws IOException {
    byte[] pack = Pack.ofReplies(run.stream().map(Held::member).toList());
    if (pack.length > to.maxBytes()) {
      return false;
    }
    try {
      to.writer().keepOrder(pack.length);
      to.writer().publish(new ReplyAddress(to.replyTo(), null, 0, 0), Pack.TYPE, pack);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static void writeSingly(List<Held> run) throws IOException {
    for (Held held : run) {
      ReplyWriter.Answer answer = held.answer();
      answer.writer().write(answer.request(), answer.reply(), answer.isQuick() ? Pack.QUICK : null);
    }
  }
}
