package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.amqp.consume.InboundRequest;
import dev.podrpc.internal.amqp.consume.QueueSpec;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Text;
import org.jspecify.annotations.Nullable;

/**
 * Decides what happens to each request that arrives on one queue, before it waits for a handler.
 */
final class Dispatcher implements QueueSpec.Receiver {
  private static final long WARNING_NANOS = SECONDS.toNanos(60);

  private record Warning(String text, long at) {}

  private final RequestReader reader;
  private final RequestMemory memory;
  private final HandlerQueue handlers;
  private final LiveCalls live;
  private final int maxDeliveries;
  private volatile @Nullable Warning lastUnreadable;

  Dispatcher(
      RequestReader reader,
      RequestMemory memory,
      HandlerQueue handlers,
      LiveCalls live,
      int maxDeliveries) {
    this.live = live;
    this.reader = reader;
    this.memory = memory;
    this.handlers = handlers;
    this.maxDeliveries = maxDeliveries;
  }

  @Override
  public void receive(InboundRequest request) {
    if (request.unreadable() != null) {
      String text = "a message was not read, because " + Text.oneLine(request.unreadable());
      lastUnreadable = new Warning(text, System.nanoTime());
    }
    ServerCall call = reader.read(request, stuck() != null);
    if (call == null) {
      return;
    }
    String obstacle = call.whyNoStream();
    if (obstacle != null) {
      call.responder().refuse(ErrorReason.STREAM_NOT_ACCEPTED, obstacle);
    } else if (!call.method().descriptor().idempotent() || call.method().descriptor().streams()) {
      // The reader of a stream that is delivered again may have had items already.
      admitOnce(call);
    } else if (request.redelivered()) {
      receiveAgain(call);
    } else {
      admit(call);
    }
  }

  @Override
  public byte[] replyRefused(String cause) {
    return reader.replyRefused(cause);
  }

  @Override
  public @Nullable String stuck() {
    return handlers.stuck();
  }

  /** Something that went wrong in the last minute and did not stop the queue, or null. */
  @Nullable String warning() {
    Warning last = lastUnreadable;
    return last != null && System.nanoTime() - last.at() < WARNING_NANOS ? last.text() : null;
  }

  void close() {
    handlers.close();
  }

  private void admitOnce(ServerCall call) {
    String method = call.method().descriptor().name().full();
    if (call.inbound().earlierDeliveries() > 0) {
      call.responder()
          .refuse(
              ErrorReason.OUTCOME_UNKNOWN,
              method + " may have run on a pod that was lost, so it is not run again");
      return;
    }
    call.inbound()
        .claim(
            first -> {
              if (first) {
                admit(call);
              } else {
                call.responder()
                    .refuse(
                        ErrorReason.DUPLICATE,
                        "a pod has claimed this delayed request already, so this copy is not run");
              }
            });
  }

  private void receiveAgain(ServerCall call) {
    if (call.inbound().earlierDeliveries() >= maxDeliveries) {
      call.responder()
          .refuseAndLog(
              ErrorReason.TOO_MANY_DELIVERIES,
              "the request was lost with its pod %d times (maxDeliveries), and may be what stops those pods"
                  .formatted(call.inbound().earlierDeliveries()));
    } else {
      call.inbound().requeue(() -> admit(call));
    }
  }

  private void admit(ServerCall call) {
    int bytes = call.inbound().body().length;
    // Nobody would hear that a request with no reply address was refused.
    if (!memory.acquire(bytes, !call.inbound().wantsReply())) {
      call.responder()
          .refuse(
              ErrorReason.OVERLOADED,
              "the pod has no memory for the request (maxBufferedBytes), which did not run");
    } else if (!live.makeRoomFor(call)) {
      memory.release(bytes);
      call.responder()
          .refuse(
              ErrorReason.OVERLOADED,
              "the pod has too many open streams (maxStreams), so the request did not run");
    } else {
      if (!live.add(call)) {
        call.cancel();
      }
      handlers.add(
          call,
          () -> {
            memory.release(bytes);
            live.remove(call);
          });
    }
  }
}
