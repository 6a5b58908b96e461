package dev.podrpc.system;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import dev.podrpc.rig.Peer;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Passes messages between a pod and one caller at a time, and counts the packs among them. A caller
 * resends a refused pack singly, so its answers alone do not show that packs work.
 */
final class PackCounter {
  private final Set<String> packIds = ConcurrentHashMap.newKeySet();
  private final AtomicInteger ofReplies = new AtomicInteger();
  private final AtomicInteger refused = new AtomicInteger();
  private volatile String caller = "";

  PackCounter(Peer peer, String callersQueue, String podsQueue) throws IOException {
    String replies = peer.channel().queueDeclare().getQueue();
    peer.declare(callersQueue);
    peer.channel().basicConsume(replies, true, (tag, reply) -> passReply(peer, reply), tag -> {});
    peer.channel()
        .basicConsume(
            callersQueue,
            true,
            (tag, request) -> {
              AMQP.BasicProperties properties = request.getProperties();
              caller = properties.getReplyTo();
              if (Pack.TYPE.equals(properties.getType())) {
                packIds.add(caller + properties.getCorrelationId());
              }
              peer.publish(
                  podsQueue, properties.builder().replyTo(replies).build(), request.getBody());
            },
            tag -> {});
  }

  private void passReply(Peer peer, Delivery reply) {
    AMQP.BasicProperties properties = reply.getProperties();
    if (Pack.TYPE.equals(properties.getType())) {
      ofReplies.incrementAndGet();
      Pack.read(reply.getBody()).forEach(member -> countIfRefusal(member.id()));
    } else {
      countIfRefusal(properties.getCorrelationId());
    }
    peer.publish(caller, properties, reply.getBody());
  }

  private void countIfRefusal(String answeredId) {
    if (packIds.contains(caller + answeredId)) {
      refused.incrementAndGet();
    }
  }

  int ofRequests() {
    return packIds.size();
  }

  int ofReplies() {
    return ofReplies.get();
  }

  /** How many packs were answered as a whole, which is how a pod refuses one. */
  int refused() {
    return refused.get();
  }
}
