package dev.podrpc.internal.transport.amqp;

import com.rabbitmq.client.Connection;
import java.util.Map;

/**
 * The ways in which Qpid, the embedded broker, differs from RabbitMQ.
 *
 * @param expiresAtInstant whether the broker reads a message's expiration as a Unix time, as JMS
 *     does. Given a duration, it would drop every request as long past.
 * @param hidesDeletedQueues whether the broker deletes a queue without cancelling its consumers, so
 *     that a pod has to poll to find out
 * @param deadLetters whether the broker has RabbitMQ's queue arguments: types, TTLs and dead-letter
 *     exchanges
 * @param nacksUnroutable whether the broker answers a message that has no queue with a nack, before
 *     it returns the message
 * @param countsTakenMessages whether a queue's count includes the messages that consumers hold
 * @param readsWhileWriting whether the broker goes on reading a connection that it cannot write to
 */
public record BrokerQuirks(
    boolean expiresAtInstant,
    boolean hidesDeletedQueues,
    boolean deadLetters,
    boolean nacksUnroutable,
    boolean countsTakenMessages,
    boolean readsWhileWriting) {
  static BrokerQuirks of(Connection connection) {
    Map<String, Object> server = connection.getServerProperties();
    boolean qpid = server.containsKey("qpid.instance_name");
    return new BrokerQuirks(
        qpid,
        !(server.get("capabilities") instanceof Map<?, ?> offered
            && offered.containsKey("consumer_cancel_notify")),
        !qpid,
        qpid,
        qpid,
        !qpid);
  }

  /** The {@code expiration} property of a message that is worth delivering for this much longer. */
  public String expiration(long nowMillis, long millisLeft) {
    return Long.toString(expiresAtInstant ? nowMillis + millisLeft : millisLeft);
  }
}
