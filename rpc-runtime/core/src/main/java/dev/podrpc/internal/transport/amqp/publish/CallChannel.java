package dev.podrpc.internal.transport.amqp.publish;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.ClientTransport;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Responder;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerQuirks;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.SafePublisher;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Publishes requests that expect a reply. All replies come to one queue, and are matched by id. */
final class CallChannel implements RequestChannel, RequestPacker.Output {
  private final AmqpConnection connection;
  private final PendingRequests pending;
  private final ClientTransport.Listener listener;
  private final Channel replies;
  private final BrokerQuirks quirks;
  private final String replyQueue;
  private final ControlChannel control;
  private final RequestPacker packer;
  private final SignalPacker signals;
  private Channel requests;

  CallChannel(
      AmqpConnection connection,
      Channel channel,
      PendingRequests pending,
      ClientTransport.Listener listener)
      throws IOException {
    this.connection = connection;
    this.pending = pending;
    this.listener = listener;
    replies = channel;
    requests = channel;
    control =
        new ControlChannel(
            connection, this::returned, () -> pending.unwritten().add(new Outgoing.WakeUp()));
    packer = new RequestPacker(this, pending, connection.maxPackBytes());
    signals = new SignalPacker(this::writeSignal, connection.maxPackBytes());
    quirks = connection.quirks();
    replyQueue = channel.queueDeclare().getQueue();
    channel.addReturnListener(this::returned);
    channel.basicConsume(
        replyQueue,
        true,
        (tag, reply) -> receive(reply.getProperties(), reply.getBody()),
        cancelled -> connection.abort(new BrokerProblem("the reply queue was deleted", false)));
  }

  @Override
  public void publish(PendingRequest request, OutboundRequest content, boolean mayPack)
      throws IOException {
    Address.Kind kind = content.to().kind();
    if (kind == Address.Kind.EVERY_POD || kind == Address.Kind.KEY) {
      BrokerProblem refusal =
          control.publish(
              content.queue(),
              kind == Address.Kind.KEY
                  ? controlMessage(
                      PodExchange.OWNER, request.id(), Map.of(WireHeaders.LOOKUP, true))
                  : controlMessage(PodExchange.FIND, request.id(), Map.of()));
      if (refusal != null) {
        request.end(new Ending.NoBroker(refusal.text(), false));
      }
    } else if (!mayPack || !packer.add(request, content)) {
      single(request, content);
    }
  }

  @Override
  public void endBatch() throws IOException {
    packer.flush();
    signals.flush();
    control.flush();
  }

  @Override
  public int followUp(Outgoing item) throws IOException {
    if (item instanceof Outgoing.Again again && !again.request().hasEnded()) {
      single(again.request(), again.content());
    } else if (item instanceof Outgoing.Signal signal && signal.viaExchange()) {
      control.send(
          signal.queue(), controlMessage(signal.type(), signal.correlationId(), signal.headers()));
    } else if (item instanceof Outgoing.Signal signal) {
      signals.add(signal);
    } else if (item instanceof Outgoing.Items items) {
      return writeItems(items);
    }
    return 0;
  }

  @Override
  public void single(PendingRequest request, OutboundRequest content) throws IOException {
    request.sentFrom(replyQueue);
    try {
      write(
          content,
          properties(request.id(), content.deadline(), content.amqpHeaders()),
          content.body());
    } catch (IllegalArgumentException e) {
      request.end(new Ending.Unsendable(String.valueOf(e.getMessage())));
    }
  }

  @Override
  public void pack(OutboundRequest first, String id, long deadline, byte[] pack)
      throws IOException {
    write(first, properties(id, deadline, new HashMap<>()).type(Pack.TYPE), pack);
  }

  /**
   * If a quorum queue is deleted and declared again while a member lags, a channel that used it in
   * the meantime drops its messages for that queue from then on, with no error.
   */
  @Override
  public void renew() throws IOException {
    connection.betweenBatches(
        () -> {
          Channel old = requests;
          requests = connection.openChannel();
          requests.addReturnListener(this::returned);
          requests.addShutdownListener(
              cause -> {
                if (!cause.isInitiatedByApplication()) {
                  connection.channelClosed(cause);
                }
              });
          old.basicQos(
              0); // The broker handles what was written before, and returns requests, first.
          if (!old.equals(replies)) {
            old.abort();
          }
        });
  }

  @Override
  public void listenForPods() throws IOException {
    BrokerProblem refusal =
        connection.attempt(
            spare -> {
              PodExchange.declare(spare);
              spare.queueBind(replyQueue, PodExchange.NAME, PodExchange.BACK);
            });
    if (refusal != null) {
      PodExchange.warn(connection, refusal);
    }
  }

  private int writeItems(Outgoing.Items items) throws IOException {
    int bytes = 0;
    try {
      for (Outgoing.Signal part : items.parts().get()) {
        bytes += part.body().length;
        signals.add(part);
      }
    } catch (IllegalArgumentException e) {
      items.request().end(new Ending.Unsendable(String.valueOf(e.getMessage())));
    }
    return bytes;
  }

  private void writeSignal(
      String queue,
      String type,
      @Nullable String correlationId,
      Map<String, Object> headers,
      byte[] body)
      throws IOException {
    AMQP.BasicProperties message = controlMessage(type, correlationId, headers);
    SafePublisher publisher = connection.safePublisher();
    publisher.keepOrder(requests, body.length);
    publisher.publish(
        requests, body.length, channel -> channel.basicPublish("", queue, message, body));
  }

  private void write(OutboundRequest to, AMQP.BasicProperties.Builder builder, byte[] body)
      throws IOException {
    AMQP.BasicProperties properties = builder.contentType(WireHeaders.contentType(body)).build();
    connection
        .safePublisher()
        .publish(
            requests,
            body.length,
            channel -> {
              if (!channel.equals(requests)) {
                channel.addReturnListener(this::returned);
              }
              channel.basicPublish(to.exchange(), to.queue(), true, properties, body);
            });
  }

  private AMQP.BasicProperties.Builder properties(
      String id, long deadline, Map<String, Object> headers) {
    long millisLeft = OutboundRequest.millisUntil(deadline);
    long now = System.currentTimeMillis();
    headers.put(WireHeaders.TIME_LEFT, millisLeft);
    headers.put(WireHeaders.SENT_AT, now);
    if (connection.maxPackBytes() > 0) {
      headers.put(WireHeaders.PACK_BYTES, connection.maxPackBytes());
    }
    return new AMQP.BasicProperties.Builder()
        .correlationId(id)
        .replyTo(replyQueue)
        .expiration(quirks.expiration(now, millisLeft))
        .headers(headers);
  }

  private AMQP.BasicProperties controlMessage(
      String type, @Nullable String correlationId, Map<String, Object> headers) {
    return new AMQP.BasicProperties.Builder()
        .type(type)
        .replyTo(replyQueue)
        .correlationId(correlationId)
        .headers(headers)
        .build();
  }

  private void receive(AMQP.BasicProperties properties, byte[] body) {
    List<Pack.Member> members = Pack.TYPE.equals(properties.getType()) ? Pack.read(body) : null;
    if (PodExchange.BACK.equals(properties.getType())) {
      long goneFor =
          Math.min(
              Integer.MAX_VALUE, WireHeaders.number(properties.getHeaders(), WireHeaders.GONE_FOR));
      listener.onPodReturned(
          String.valueOf(properties.getMessageId()),
          String.valueOf(properties.getCorrelationId()),
          Duration.ofMillis(Math.max(0, goneFor)));
    } else if (members == null) {
      receive(
          properties.getCorrelationId(),
          body,
          Pack.QUICK.equals(properties.getType()),
          responder(properties, properties.getHeaders()),
          WireHeaders.unreadable(properties));
    } else {
      members.forEach(
          member ->
              receive(
                  member.id(),
                  member.message(),
                  member.headers().containsKey(Pack.QUICK),
                  responder(properties, member.headers()),
                  null));
    }
  }

  private static @Nullable Responder responder(
      AMQP.BasicProperties message, @Nullable Map<String, Object> headers) {
    return message.getAppId() == null
        ? null
        : new Responder(
            message.getAppId(), Math.max(0, WireHeaders.number(headers, WireHeaders.WAITED)));
  }

  private void receive(
      @Nullable String id,
      byte[] reply,
      boolean isQuick,
      @Nullable Responder from,
      @Nullable String unreadable) {
    PendingRequest request = pending.find(id);
    if (request != null && unreadable != null) {
      request.end(new Ending.Unreadable(unreadable));
    } else if (request != null) {
      request.replied(reply, isQuick, from);
    } else if (!packer.refused(id)) {
      listener.onStrayReply(id, reply);
    }
  }

  private void returned(Return returned) {
    String id = returned.getProperties().getCorrelationId();
    PendingRequest request = pending.find(id);
    if (request != null) {
      request.end(Ending.Plain.NO_QUEUE);
    } else {
      packer.returned(id);
    }
  }
}
