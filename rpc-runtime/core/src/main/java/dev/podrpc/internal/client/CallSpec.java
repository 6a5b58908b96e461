package dev.podrpc.internal.client;

import dev.podrpc.internal.amqp.DelayChain;
import dev.podrpc.internal.amqp.publish.OutboundRequest;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.contract.MethodRules;
import dev.podrpc.internal.telemetry.TypicalDuration;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What to call: where the request goes, what it says, and how its reply is read. There is one
 * subclass for each kind of call.
 */
public abstract class CallSpec<R extends @Nullable Object> {
  final MethodName name;
  final String queue;
  final Purpose purpose;
  final Duration timeout;
  final Duration delay;

  /** A call that has a delay is {@link Purpose#DELAYED}, whatever {@code purpose} says. */
  CallSpec(
      MethodName name, String queue, Purpose purpose, Duration timeout, @Nullable Duration delay) {
    this.name = name;
    this.queue = queue;
    this.purpose = delay == null ? purpose : Purpose.DELAYED;
    this.timeout = timeout;
    this.delay = delay == null ? Duration.ZERO : delay;
  }

  /** Throws {@link IllegalArgumentException} for an argument that cannot be sent. */
  abstract byte[] encode(Envelopes envelopes, String serviceName, String requestId);

  /** Throws {@link WireException} if the reply is not what the call expects. */
  abstract R decode(Reply reply);

  /** Whether an error reply fails the call. If not, it is decoded like any other reply. */
  boolean failsOnErrorReply() {
    return false;
  }

  boolean idempotent() {
    return false;
  }

  /** What the timeout waits for, in the words of its error. */
  String awaited() {
    return "reply";
  }

  /** What takes the replies of one attempt, or null if the request gets only one. */
  @Nullable Conversation conversation(Supplier<Conversation.Wiring> wiring) {
    return null;
  }

  OutboundRequest.Kind kind() {
    return OutboundRequest.Kind.SINGLE;
  }

  /** Says whether the method's next requests may be packed, going by how this one ended. */
  void allowPacking(boolean allowed) {}

  MethodRules rules() {
    return MethodRules.NONE;
  }

  /**
   * What interceptors are shown, or null for the runtime's own requests, which do not pass through
   * them.
   */
  @Nullable List<@Nullable Object> arguments() {
    return null;
  }

  /** Is given a reply that has been decoded, and the headers of its request. */
  void keep(Reply reply, Map<String, String> headers) {}

  DelayChain.Target targetKind() {
    return DelayChain.Target.UNKNOWN;
  }

  /** The timeout that the method's author chose, which a caller may have shortened. */
  Duration declaredTimeout() {
    return timeout;
  }

  /** How long calls of this kind usually take. By default, nothing is remembered. */
  TypicalDuration typicalDuration() {
    return new TypicalDuration();
  }

  @Nullable String breakerKey() {
    return null;
  }

  /** See {@link OutboundRequest#valueMask}. */
  int valueMask() {
    return 0;
  }

  /** If the reply came from someone other than the target, says who. */
  @Nullable String wrongSender(Reply reply, Envelopes envelopes) {
    return null;
  }

  /** Answers in the target's place, or returns null to let the call fail. It may throw. */
  @Nullable CompletionStage<? extends R> fallback(
      Outcome.Failed<R> failed, Map<String, String> headers) {
    return null;
  }

  /** Adds the method's name to the error for an argument that cannot be sent. */
  static IllegalArgumentException badArgument(MethodName name, IllegalArgumentException cause) {
    return new IllegalArgumentException(
        name.full() + ": " + cause.getMessage() + "; nothing was sent", cause);
  }
}
