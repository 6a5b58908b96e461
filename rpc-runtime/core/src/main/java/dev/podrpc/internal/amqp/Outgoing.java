package dev.podrpc.internal.amqp;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One request on its way out. It is written at most once, and ends exactly once. */
public final class Outgoing {
  private static final byte[] GONE = {};

  final String id;
  final String queue;
  final long deadline;
  final Duration delay;

  private final Sender sender;
  private final CompletableFuture<Ending> ending = new CompletableFuture<>();
  private Map<String, Object> headers;
  private byte[] body;
  private boolean written;
  private boolean ended;

  /** What to send. {@code deadline} is a {@link System#nanoTime} instant. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Message(
      String queue,
      byte[] body,
      Map<String, String> headers,
      int valueMask,
      long deadline,
      Duration delay) {}

  record Content(
      Map<String, Object> headers, @SuppressWarnings("ArrayRecordComponent") byte[] body) {}

  Outgoing(Sender sender, String id, Message message) {
    this.sender = sender;
    this.id = id;
    queue = message.queue();
    deadline = message.deadline();
    delay = message.delay();
    body = message.body();
    headers = new HashMap<>(message.headers());
    if (message.valueMask() != 0) {
      headers.put(Headers.VALUE_MASK, Integer.toUnsignedLong(message.valueMask()));
    }
  }

  /** Completes on a connection's thread, so what follows it must be short and never block. */
  public CompletableFuture<Ending> ending() {
    return ending;
  }

  /** Ends the request because its deadline has come. */
  public void expire() {
    Problem problem = sender.problem();
    if (problem != null) {
      fail(problem.text());
    } else {
      sender.doubt();
      end(
          sent ->
              sent
                  ? Ending.Plain.TIMED_OUT
                  : new Ending.NoBroker("the broker did not take the request in time", false));
    }
  }

  /** Ends the request because its caller no longer waits. */
  public void abandon() {
    end(Ending.Plain.ABANDONED);
  }

  void fail(String cause) {
    end(sent -> new Ending.NoBroker(cause, sent));
  }

  void end(Ending how) {
    end(sent -> how);
  }

  /** Hands the content to the writer, or returns null if the request has ended. */
  synchronized @Nullable Content take() {
    if (ended) {
      return null;
    }
    written = true;
    return drop();
  }

  private Content drop() {
    Content content = new Content(headers, body);
    headers = Map.of();
    body = GONE;
    return content;
  }

  private void end(Function<Boolean, Ending> how) {
    boolean sent;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      sent = written;
      drop();
    }
    sender.forget(this, sent);
    ending.complete(how.apply(sent));
  }
}
