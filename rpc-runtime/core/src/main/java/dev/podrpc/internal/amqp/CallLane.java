package dev.podrpc.internal.amqp;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Publishes requests that want a reply, and matches the replies, which all come to one queue. */
final class CallLane implements Sender.Lane {
  private final Runnable strayReply;

  CallLane(Runnable strayReply) {
    this.strayReply = strayReply;
  }

  @Override
  public Sender.Publisher open(
      Session session, Channel channel, Function<@Nullable String, @Nullable Outgoing> pending)
      throws IOException {
    String replyQueue = channel.queueDeclare().getQueue();
    // Qpid reads an expiration as an instant, as JMS does, and would drop every request as long
    // past.
    boolean expiresAtInstant =
        channel.getConnection().getServerProperties().containsKey("qpid.instance_name");
    channel.addReturnListener(
        returned -> {
          Outgoing request = pending.apply(returned.getProperties().getCorrelationId());
          if (request != null) {
            request.end(Ending.Plain.NO_QUEUE);
          }
        });
    channel.basicConsume(
        replyQueue,
        true,
        (tag, reply) -> {
          session.allowMoreTime();
          Outgoing request = pending.apply(reply.getProperties().getCorrelationId());
          if (request == null) {
            strayReply.run();
          } else {
            request.end(new Ending.Replied(reply.getBody()));
          }
        },
        cancelled -> session.abort(new Problem("the reply queue was deleted", false)));
    return (request, content) -> {
      // Rounded up, so that the caller's own deadline comes first.
      long millisLeft = Math.max(1, NANOSECONDS.toMillis(request.deadline - System.nanoTime()) + 1);
      content.headers().put(Headers.TIME_LEFT, millisLeft);
      long now = System.currentTimeMillis();
      content.headers().put(Headers.SENT_AT, now);
      AMQP.BasicProperties properties =
          new AMQP.BasicProperties.Builder()
              .contentType(Headers.JSON)
              .correlationId(request.id)
              .replyTo(replyQueue)
              .expiration(Long.toString(expiresAtInstant ? now + millisLeft : millisLeft))
              .headers(content.headers())
              .build();
      channel.basicPublish("", request.queue, true, properties, content.body());
    };
  }
}
