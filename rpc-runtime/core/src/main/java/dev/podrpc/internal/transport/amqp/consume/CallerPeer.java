package dev.podrpc.internal.transport.amqp.consume;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.wire.Credit;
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
  private final ReplyWriter ofRequest;
  private volatile ReplyAddress replyAddress;
  private volatile boolean isResumable;

  /** {@code format} is that of the request, and {@code ofRequest} writes on its channel. */
  CallerPeer(
      ControlQueue control,
      WireFormat format,
      AMQP.BasicProperties request,
      ReplyWriter ofRequest,
      Exchange.Listener listener) {
    this.control = control;
    this.format = format;
    this.ofRequest = ofRequest;
    this.listener = listener;
    id = CallId.of(request);
    replyAddress = ReplyAddress.of(request, 0);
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

  void credited(AMQP.BasicProperties credit) {
    heardFrom(credit);
    listener.onCredit(WireHeaders.credit(credit));
  }

  /** Takes a part of the caller's stream. */
  void sent(AMQP.BasicProperties message, byte[] body) {
    heardFrom(message);
    StreamPart part = format.readPart(body);
    if (part == null || part.credit() != null || part.reply() != null) {
      listener.onClosed(
          new Ending.Unreadable(
              Objects.requireNonNullElse(
                  WireHeaders.unreadable(message), "it is not a part of a stream")));
    } else {
      listener.onFrame(new Frame.Items(part.first(), part.items(), part.end(), null));
    }
  }

  void podReconnected() {
    if (isResumable) {
      listener.onRejoined();
    }
  }

  boolean isResumable() {
    return isResumable;
  }

  void beginStream(ReplyAddress address, boolean mayResume) {
    replyAddress = address;
    // All runs in one server have the same lasting address, so only one of them may use it.
    if (mayResume && id != null && control.lastingAddress() != null) {
      control.exchanges().ifLatest(id, this, () -> isResumable = true);
    }
  }

  void credit(Credit credit) {
    ReplyWriter writer = writer();
    byte[] part = format.parts(StreamPart.ofCredit(address(writer), credit)).get(0);
    writer.answer(replyAddress, part, false);
  }

  void sendWhenReady(Supplier<Frame.@Nullable Items> frame) {
    ReplyWriter writer = writer();
    StreamPart.Pod from = address(writer);
    writer.sendWhenWriting(
        () -> replyAddress,
        () -> messagesOf(frame.get(), from),
        isResumable ? this::errorPart : ReplyWriter.Substitute.THE_ERROR);
  }

  /** A caller that has reconnected has a new reply address. */
  private void heardFrom(AMQP.BasicProperties message) {
    if (isResumable && !replyAddress.queue().equals(message.getReplyTo())) {
      replyAddress = replyAddress.movedTo(message.getReplyTo());
    }
  }

  /**
   * A stream that can resume uses whichever connection the pod has now, and others their request's.
   */
  private ReplyWriter writer() {
    return isResumable ? control.replies() : ofRequest;
  }

  private StreamPart.Pod address(ReplyWriter writer) {
    return new StreamPart.Pod(
        Objects.toString(control.name(), ""),
        isResumable ? control.key() : "",
        writer.maxPackBytes(replyAddress));
  }

  /** A part that ends the stream where the refused part would have begun. */
  private byte[] errorPart(byte[] refused, byte[] error) {
    StreamPart part = requireNonNull(format.readPart(refused));
    return format.parts(StreamPart.ofReply(part.pod(), part.first(), error)).get(0);
  }

  private List<byte[]> messagesOf(Frame.@Nullable Items frame, StreamPart.Pod from) {
    if (frame == null) {
      return List.of();
    }
    byte[] reply = frame.reply() == null ? null : frame.reply().bytes();
    List<byte[]> messages = new ArrayList<>(1);
    if (reply == null || !frame.items().isEmpty() || !isResumable) {
      messages.addAll(
          format.parts(
              StreamPart.ofItems(
                  from, frame.first(), frame.items(), frame.isLast() && reply == null)));
    }
    if (reply != null && isResumable) {
      messages.addAll(
          format.parts(StreamPart.ofReply(from, frame.first() + frame.items().size(), reply)));
    } else if (reply != null) {
      messages.add(reply);
    }
    return messages;
  }
}
