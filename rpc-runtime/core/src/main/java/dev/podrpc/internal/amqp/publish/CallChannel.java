package dev.podrpc.internal.amqp.publish;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.amqp.AmqpConnection;
import dev.podrpc.internal.amqp.BrokerProblem;
import dev.podrpc.internal.amqp.BrokerQuirks;
import dev.podrpc.internal.amqp.WireHeaders;
import java.io.IOException;
import java.util.Map;

/** Publishes requests that expect a reply. All replies come to one queue, and are matched by id. */
final class CallChannel implements RequestChannel {
  private final Channel channel;
  private final BrokerQuirks quirks;
  private final String replyQueue;

  CallChannel(
      AmqpConnection connection, Channel channel, PendingRequests pending, Runnable strayReply)
      throws IOException {
    this.channel = channel;
    quirks = BrokerQuirks.of(channel);
    replyQueue = channel.queueDeclare().getQueue();
    channel.addReturnListener(
        returned -> {
          PendingRequest request = pending.find(returned.getProperties().getCorrelationId());
          if (request != null) {
            request.end(TransportEvent.Plain.NO_QUEUE);
          }
        });
    channel.basicConsume(
        replyQueue,
        true,
        (tag, reply) -> {
          connection.sawProgress();
          PendingRequest request = pending.find(reply.getProperties().getCorrelationId());
          if (request == null) {
            strayReply.run();
          } else {
            request.end(new TransportEvent.Replied(reply.getBody()));
          }
        },
        cancelled -> connection.abort(new BrokerProblem("the reply queue was deleted", false)));
  }

  @Override
  public void publish(PendingRequest request, OutboundRequest content) throws IOException {
    // Rounded up, so that the caller's own deadline comes before the broker's and the pod's.
    long millisLeft = Math.max(1, NANOSECONDS.toMillis(content.deadline() - System.nanoTime()) + 1);
    long now = System.currentTimeMillis();
    Map<String, Object> headers = content.amqpHeaders();
    headers.put(WireHeaders.TIME_LEFT, millisLeft);
    headers.put(WireHeaders.SENT_AT, now);
    AMQP.BasicProperties properties =
        new AMQP.BasicProperties.Builder()
            .contentType(WireHeaders.JSON)
            .correlationId(request.id())
            .replyTo(replyQueue)
            .expiration(quirks.expiration(now, millisLeft))
            .headers(headers)
            .build();
    channel.basicPublish("", content.queue(), true, properties, content.body());
  }
}
