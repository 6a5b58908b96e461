package dev.podrpc.internal.client;

import dev.podrpc.internal.amqp.DelayChain;
import dev.podrpc.internal.amqp.publish.OutboundRequest;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.contract.MethodRules;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.telemetry.TypicalDuration;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.WireException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One method of a contract, as one runtime calls it. */
public final class ClientMethod {
  /** The user's fallback. It declines by throwing the exception that it was given. */
  public interface Fallback<R extends @Nullable Object> {
    CompletionStage<? extends R> answer(RuntimeException failure);
  }

  private final MethodDescriptor descriptor;
  private final MethodCodec codec;
  private final QueueNames queues;
  private final MethodRules rules;
  private final Duration usualTimeout;
  private final boolean mayBePacked;
  private volatile boolean answersQuickly;
  private final @Nullable String refusal;
  private final Envelopes envelopes;
  private final StaleResults staleResults;
  private final ClientMetrics metrics;
  private final TypicalDuration typical = new TypicalDuration();

  /** {@code refusal} says why no call may be sent, unless it is null. */
  ClientMethod(
      MethodDescriptor descriptor,
      MethodCodec codec,
      @Nullable String refusal,
      ClientOptions options,
      Envelopes envelopes,
      StaleResults staleResults,
      ClientMetrics metrics) {
    this.descriptor = descriptor;
    this.codec = codec;
    queues = descriptor.contract().queues().withPrefix(options.queuePrefix());
    rules = options.methods().of(descriptor);
    // A pack that an old pod refuses is sent again. On a shared queue, a new pod may have run it
    // first and crashed.
    mayBePacked =
        options.packs()
            && (descriptor.idempotent() || descriptor.perPod() || options.packsAllMethods());
    usualTimeout = Objects.requireNonNullElse(rules.timeout(), descriptor.timeout());
    this.refusal = refusal;
    this.envelopes = envelopes;
    this.staleResults = staleResults;
    this.metrics = metrics;
  }

  /**
   * Describes a call that waits for its reply.
   *
   * @param timeout replaces the method's own, unless it is null
   * @throws IllegalArgumentException for an argument that cannot be sent
   */
  public <R extends @Nullable Object> CallSpec<R> specFor(
      @Nullable Object[] arguments, @Nullable Duration timeout, Fallback<R> fallback) {
    return describe(arguments, timeout, null, fallback);
  }

  /** Describes a delayed request, which has no result and no fallback. */
  public CallSpec<?> delayedSpecFor(
      @Nullable Object[] arguments, @Nullable Duration timeout, Duration delay) {
    return describe(arguments, timeout, delay, null);
  }

  private <R extends @Nullable Object> CallSpec<R> describe(
      @Nullable Object[] arguments,
      @Nullable Duration timeout,
      @Nullable Duration delay,
      @Nullable Fallback<R> fallback) {
    try {
      if (refusal != null) {
        throw new IllegalArgumentException(refusal);
      }
      return new Spec<>(arguments, timeout, delay, fallback);
    } catch (IllegalArgumentException e) {
      throw CallSpec.badArgument(descriptor.name(), e);
    }
  }

  /** A call of this method with particular arguments. */
  private final class Spec<R extends @Nullable Object> extends CallSpec<R> {
    private final @Nullable Object[] arguments;
    private final @Nullable Fallback<R> fallback;
    private final @Nullable String breakerKey;
    private final StaleResults.@Nullable Entry stale;

    Spec(
        @Nullable Object[] arguments,
        @Nullable Duration timeout,
        @Nullable Duration delay,
        @Nullable Fallback<R> fallback) {
      super(
          descriptor.name(),
          codec.queue(queues, arguments),
          Purpose.CALL,
          timeout != null ? timeout : usualTimeout,
          delay);
      this.arguments = arguments;
      this.fallback = fallback;
      this.breakerKey = codec.breakerKey(arguments);
      boolean keepsResults = delay == null && !descriptor.maxStale().isZero();
      // The key is the encoded request, so that arrays and mutable arguments compare by content.
      this.stale =
          keepsResults ? staleResults.entry(descriptor, queue, encode(envelopes, "", "")) : null;
    }

    @Override
    byte[] encode(Envelopes envelopes, String serviceName, String requestId) {
      return envelopes.request(
          descriptor.route().verb(),
          codec.uri(arguments),
          serviceName,
          requestId,
          codec.data(arguments));
    }

    @Override
    void keep(Reply reply, Map<String, String> headers) {
      if (stale != null) {
        stale.keep(reply, headers);
      }
    }

    @Override
    String awaited() {
      return descriptor.streams() ? "first item" : super.awaited();
    }

    @Override
    @Nullable Conversation conversation(Supplier<Conversation.Wiring> wiring) {
      return descriptor.streams() ? new ReplyStream(wiring.get(), codec::readResult) : null;
    }

    @Override
    OutboundRequest.Kind kind() {
      return mayBePacked && answersQuickly
          ? OutboundRequest.Kind.PACKABLE
          : OutboundRequest.Kind.SINGLE;
    }

    @Override
    void allowPacking(boolean allowed) {
      // A write on every call would make the callers' cores contend for this field.
      if (answersQuickly != allowed) {
        answersQuickly = allowed;
      }
    }

    @Override
    MethodRules rules() {
      return purpose == Purpose.DELAYED ? MethodRules.NONE : rules;
    }

    @Override
    List<@Nullable Object> arguments() {
      return Collections.unmodifiableList(Arrays.asList(arguments));
    }

    /** A stale result is tried first, and then the user's fallback. */
    @Override
    @Nullable CompletionStage<? extends R> fallback(
        Outcome.Failed<R> failed, Map<String, String> headers) {
      Reply kept = stale == null ? null : stale.reply(headers);
      if (kept != null) {
        metrics.fellBack(name, "stale");
        return CompletableFuture.completedFuture(decode(kept));
      }
      if (fallback == null) {
        return null;
      }
      CompletionStage<? extends R> answer = fallback.answer(failed.exception());
      metrics.fellBack(name, "custom");
      return answer;
    }

    @Override
    boolean failsOnErrorReply() {
      return true;
    }

    @Override
    DelayChain.Target targetKind() {
      return descriptor.perPod() ? DelayChain.Target.PER_POD : DelayChain.Target.SHARED;
    }

    @Override
    Duration declaredTimeout() {
      return usualTimeout;
    }

    @Override
    TypicalDuration typicalDuration() {
      return typical;
    }

    @Override
    boolean idempotent() {
      return descriptor.idempotent();
    }

    @Override
    @Nullable String breakerKey() {
      return breakerKey;
    }

    @Override
    int valueMask() {
      return codec.valueMask();
    }

    // The codec was made from the type that R stands for.
    @SuppressWarnings({"unchecked", "NullAway"})
    @Override
    R decode(Reply reply) {
      if (descriptor.streams()) {
        throw new WireException(
            "the pod sent one result where a stream was due, so its version of the contract differs");
      }
      return purpose == Purpose.DELAYED ? null : (R) codec.readResult(reply.data());
    }
  }
}
