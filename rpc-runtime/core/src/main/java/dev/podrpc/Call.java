package dev.podrpc;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.WireException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What one request is: where it goes, what it says, and how its reply is read. */
abstract class Call<R extends @Nullable Object> {
  /** The names under which a kind of call is reported. Each is bounded by the program's code. */
  record Name(String service, String method, String full) {
    Name(String service, String method) {
      this(service, method, service + "." + method);
    }
  }

  final Name name;
  final String queue;
  final Purpose purpose;
  final Duration timeout;
  final Duration delay;

  /** A call with a delay is {@link Purpose#DELAYED}, whatever {@code purpose} says. */
  Call(Name name, String queue, Purpose purpose, Duration timeout, @Nullable Duration delay) {
    this.name = name;
    this.queue = queue;
    this.purpose = delay == null ? purpose : Purpose.DELAYED;
    this.timeout = timeout;
    this.delay = delay == null ? Duration.ZERO : delay;
  }

  /** Throws {@link IllegalArgumentException} for an argument that cannot be sent. */
  abstract byte[] encode(Envelopes envelopes, String publisher, String requestId);

  /** Throws {@link WireException} if the reply is not what the call expects. */
  abstract R decode(Reply reply);

  /** Whether an error reply is thrown, and not decoded. */
  boolean throwsErrors() {
    return false;
  }

  boolean idempotent() {
    return false;
  }

  @Nullable String breakerKey() {
    return null;
  }

  int valueMask() {
    return 0;
  }

  /** Why the reply shows that the target was not reached after all, if it does. */
  @Nullable String wrongSender(Reply reply, Envelopes envelopes) {
    return null;
  }

  /** Puts the method's name on the refusal of an argument. */
  static IllegalArgumentException badArgument(Name name, IllegalArgumentException cause) {
    return new IllegalArgumentException(
        name.full() + ": " + cause.getMessage() + "; nothing was sent", cause);
  }
}
