package dev.podrpc.internal.transport.amqp.consume;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.StreamPart;
import dev.podrpc.internal.wire.WireFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The caller of one request, as far as a pod hears from it and streams to it after the request. */
final class CallerPeer {
  private final ControlQueue control;
  private final WireFormat format;
  private final @Nullable CallId id;
  private final Exchange.Listener listener;
  private volatile AMQP.BasicProperties replyAddress;
  private volatile boolean isResumable;

  CallerPeer(QueueSpec.Shared shared, AMQP.BasicProperties request, Exchange.Listener listener) {
    this.listener = listener;
    control = shared.control();
    format = shared.format();
    id = CallId.of(request);
    replyAddress = request;
  }

  /** Starts to take the control messages about the request. */
  void listen() {
    if (id != null && !control.exchanges().add(id, this)) {
      cancelled();
    }
  }

  void stopListening() {
    if (id != null) {
      control.exchanges().remove(id, this);
    }
  }

  Exchange.Listener listener() {
    return listener;
  }

  void cancelled() {
    listener.onClosed(Ending.Plain.CANCELLED);
  }

  /** A caller that has reconnected has a new reply address, which its credit gives. */
  void credited(AMQP.BasicProperties credit) {
    if (isResumable) {
      replyAddress = credit;
    }
    listener.onCredit(WireHeaders.credit(credit));
  }

  void podReconnected() {
    if (isResumable) {
      listener.onRejoined();
    }
  }

  boolean isResumable() {
    return isResumable;
  }

  void allowResuming() {
    isResumable = control.lastingAddress() != null;
  }

  /**
   * A stream that can resume uses whichever connection the pod has now, and others their request's.
   */
  void sendWhenReady(Supplier<Frame.@Nullable Items> frame, ReplyWriter ofRequest) {
    String from = Objects.toString(control.name(), "");
    ReplyWriter writer = isResumable ? control.replies() : ofRequest;
    writer.sendWhenWriting(
        () -> replyAddress,
        () -> messagesOf(frame.get(), from),
        isResumable ? this::errorPart : ReplyWriter.Substitute.THE_ERROR);
  }

  /** A part that ends the stream where the refused part would have begun. */
  private byte[] errorPart(byte[] refused, byte[] error) {
    StreamPart part = requireNonNull(format.readPart(refused));
    List<byte[]> parts =
        format.parts(
            new StreamPart(
                part.control(), part.resume(), part.first(), List.of(), false, Slice.of(error)));
    return parts.get(parts.size() - 1);
  }

  private List<byte[]> messagesOf(Frame.@Nullable Items frame, String from) {
    if (frame == null) {
      return List.of();
    }
    byte[] error = frame.error() == null ? null : frame.error().bytes();
    StreamPart part =
        new StreamPart(
            from,
            isResumable ? control.key() : "",
            frame.first(),
            frame.items(),
            frame.isLast() && error == null,
            isResumable && error != null ? Slice.of(error) : null);
    List<byte[]> messages = new ArrayList<>(format.parts(part));
    if (error != null && !isResumable) {
      messages.add(error);
    }
    return messages;
  }
}
