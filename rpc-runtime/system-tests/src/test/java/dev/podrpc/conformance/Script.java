package dev.podrpc.conformance;

import com.rabbitmq.client.Delivery;
import dev.podrpc.rig.Peer;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** A peer's queue, on which a test says beforehand how the next request is answered. */
final class Script {
  private final Peer peer;
  private final Peer.Requests requests;

  Script(Peer peer, String queue) {
    this.peer = peer;
    this.requests = peer.listen(queue);
  }

  /** Returns the next request, which gets this envelope, or no reply for a JSON null. */
  CompletableFuture<Delivery> answerNext(JsonNode reply) {
    return CompletableFuture.supplyAsync(
        () -> {
          Delivery request = requests.next();
          if (!reply.isNull()) {
            peer.reply(request, reply.toString());
          }
          return request;
        });
  }
}
