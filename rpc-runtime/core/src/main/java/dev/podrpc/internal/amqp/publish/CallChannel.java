package dev.podrpc.internal.amqp.publish;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import dev.podrpc.internal.amqp.AmqpConnection;
import dev.podrpc.internal.amqp.BrokerProblem;
import dev.podrpc.internal.amqp.BrokerQuirks;
import dev.podrpc.internal.amqp.PodExchange;
import dev.podrpc.internal.amqp.WireHeaders;
import java.io.IOException;
import java.util.Map;

/** Publishes requests that expect a reply. All replies come to one queue, and are matched by id. */
final class CallChannel implements RequestChannel {
  private final AmqpConnection connection;
  private final PendingRequests pending;
  private final Channel replies;
  private final BrokerQuirks quirks;
  private final String replyQueue;
  private final ControlChannel control;
  private Channel requests;

  CallChannel(
      AmqpConnection connection,
      Channel channel,
      PendingRequests pending,
      RequestPublisher.StrayReplies strayReplies)
      throws IOException {
    this.connection = connection;
    this.pending = pending;
    replies = channel;
    control = new ControlChannel(connection, this::returned);
    requests = channel;
    quirks = connection.quirks();
    replyQueue = channel.queueDeclare().getQueue();
    channel.addReturnListener(this::returned);
    channel.basicConsume(
        replyQueue,
        true,
        (tag, reply) -> {
          String id = reply.getProperties().getCorrelationId();
          PendingRequest request = pending.find(id);
          String unreadable = WireHeaders.unreadable(reply.getProperties());
          if (request == null) {
            strayReplies.arrived(id, reply.getBody());
          } else if (unreadable != null) {
            request.end(new TransportEvent.Unreadable(unreadable));
          } else {
            request.replied(reply.getBody());
          }
        },
        cancelled -> connection.abort(new BrokerProblem("the reply queue was deleted", false)));
  }

  @Override
  public void publish(PendingRequest request, OutboundRequest content) throws IOException {
    if (content.findsPods()) {
      BrokerProblem refusal =
          control.publish(
              content.queue(), controlMessage(PodExchange.FIND, request.id(), Map.of()));
      if (refusal != null) {
        request.end(new TransportEvent.NoBroker(refusal.text(), false));
      }
      return;
    }
    connection
        .safePublisher()
        .publish(
            requests,
            content.body().length,
            channel -> {
              if (!channel.equals(requests)) {
                channel.addReturnListener(this::returned);
              }
              channel.basicPublish(
                  "", content.queue(), true, properties(request, content), content.body());
            });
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
          if (!old.equals(replies)) {
            old.basicQos(0); // Any returned requests arrive before its answer.
            old.abort();
          }
        });
  }

  @Override
  public void signal(Outgoing.Signal signal) throws IOException {
    AMQP.BasicProperties message =
        controlMessage(signal.type(), signal.correlationId(), signal.headers());
    if (signal.toAllPods()) {
      control.publish(signal.queue(), message);
    } else {
      requests.basicPublish("", signal.queue(), message, new byte[0]);
    }
  }

  private AMQP.BasicProperties controlMessage(
      String type, String correlationId, Map<String, Object> headers) {
    return new AMQP.BasicProperties.Builder()
        .type(type)
        .replyTo(replyQueue)
        .correlationId(correlationId)
        .headers(headers)
        .build();
  }

  private AMQP.BasicProperties properties(PendingRequest request, OutboundRequest content) {
    // Rounded up, so that the caller's own deadline comes before the broker's and the pod's.
    long millisLeft = Math.max(1, NANOSECONDS.toMillis(content.deadline() - System.nanoTime()) + 1);
    long now = System.currentTimeMillis();
    Map<String, Object> headers = content.amqpHeaders();
    headers.put(WireHeaders.TIME_LEFT, millisLeft);
    headers.put(WireHeaders.SENT_AT, now);
    return new AMQP.BasicProperties.Builder()
        .contentType(WireHeaders.JSON)
        .correlationId(request.id())
        .replyTo(replyQueue)
        .expiration(quirks.expiration(now, millisLeft))
        .headers(headers)
        .build();
  }

  private void returned(Return returned) {
    PendingRequest request = pending.find(returned.getProperties().getCorrelationId());
    if (request != null) {
      request.end(TransportEvent.Plain.NO_QUEUE);
    }
  }
}
