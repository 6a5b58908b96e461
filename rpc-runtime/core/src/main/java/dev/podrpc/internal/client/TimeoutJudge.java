package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.telemetry.TypicalDuration;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.ClientExchange;
import dev.podrpc.internal.wire.WireException;
import dev.podrpc.internal.wire.WireFormat;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a timeout is the target's fault. It is not if this side was stalled, or if the
 * caller allowed less time than the method needs. {@link Permit#timedOut} adds the third rule: it
 * is not if the target has answered a later call.
 */
final class TimeoutJudge {
  /** Any call needs this much for its trip through the broker. */
  private static final long MIN_FAIR_NANOS = MILLISECONDS.toNanos(20);

  private static final long MAX_WATCH_NANOS = SECONDS.toNanos(30);

  private final Scheduler scheduler;
  private final LateReplies lateReplies;
  private final WireFormat format;

  TimeoutJudge(Scheduler scheduler, LateReplies lateReplies, WireFormat format) {
    this.scheduler = scheduler;
    this.lateReplies = lateReplies;
    this.format = format;
  }

  /**
   * Begins on a request whose deadline has come. Its exchange is still open, so no reply can be
   * missed.
   */
  Case open(ClientCall<?> call, ClientExchange exchange, Permit permit, long order, long sentAt) {
    return new Case(call, exchange, permit, order, sentAt);
  }

  /** The judging of one timeout. */
  final class Case {
    private final TypicalDuration typical;
    private final ClientExchange exchange;
    private final long order;
    private final Permit permit;
    private final long sentAt;
    private final boolean tooShort;
    private final @Nullable CompletableFuture<Optional<byte[]>> lateReply;

    private Case(
        ClientCall<?> call, ClientExchange exchange, Permit permit, long order, long sentAt) {
      this.typical = call.invocation().method.typical();
      this.exchange = exchange;
      this.order = order;
      this.permit = permit;
      this.sentAt = sentAt;
      long usual = typical.nanos();
      long declared = call.invocation().method.timeout().toNanos();
      // A retry or a hedge has only what the earlier attempts have left.
      long allowed = Math.min(call.timeoutNanos(), call.deadline() - sentAt + MIN_FAIR_NANOS);
      boolean shortened = allowed < declared;
      // Until a method has succeeded once, its declared timeout is the only sign of what it needs.
      // A target that has never answered anything does not get the benefit of that doubt.
      long needed = usual > 0 ? 2 * usual : permit.targetHasAnswered() ? declared / 2 : 0;
      tooShort = shortened && allowed < needed + MIN_FAIR_NANOS;
      long ample = usual == 0 ? MAX_WATCH_NANOS : 4 * usual + SECONDS.toNanos(1);
      lateReply =
          shortened ? lateReplies.watch(exchange.id(), sentAt + Math.min(declared, ample)) : null;
    }

    /** The request ended in some other way at the last moment. */
    void dismiss() {
      if (lateReply != null) {
        lateReply.cancel(false);
      }
    }

    /** Settles the permit, now or when the method has had the time that it needs. */
    void decide(Runnable whenSettled) {
      if (!tooShort) {
        blameUnlessStalled();
      }
      if (lateReply == null) {
        permit.settle(Verdict.IGNORED);
        whenSettled.run();
      } else {
        Future<?> unused =
            lateReply
                .thenAccept(
                    reply -> reply.ifPresentOrElse(this::repliedLate, this::blameUnlessStalled))
                .thenRun(whenSettled);
      }
    }

    private void blameUnlessStalled() {
      if (permit.isSettled()) {
        return;
      }
      if (exchange.isTimeoutExcused(sentAt)) {
        permit.settle(Verdict.IGNORED);
      } else if (permit.timedOut(order)) {
        exchange.suspectLoss();
      }
    }

    private void repliedLate(byte[] message) {
      permit.settle(Verdict.IGNORED);
      if (isSuccess(message)) {
        typical.record(scheduler.now() - sentAt);
        permit.succeededLate();
      }
    }

    private boolean isSuccess(byte[] message) {
      try {
        return !format.readReply(message).isError();
      } catch (WireException e) {
        return false;
      }
    }
  }
}
