package dev.podrpc.examples.pipecat;

import dev.podrpc.RpcStatusException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * Holds its sessions in memory. A real service would also write them to a database, so that {@link
 * #get}, which any pod may take, finds those of other pods.
 */
public class PipecatService implements PipecatV1 {
  private static final int MAX_SESSIONS = 10_000;

  private final String hostId;
  private final Map<UUID, Pipecatcall> sessions = new HashMap<>();

  public PipecatService(String hostId) {
    this.hostId = hostId;
  }

  @Override
  public synchronized Pipecatcall start(StartCall request) {
    if (request.id() == null) {
      throw new RpcStatusException(400, "ID_MISSING", "A call needs an id.");
    }
    if (sessions.size() == MAX_SESSIONS) {
      throw new RpcStatusException(429, "POD_FULL", "This pod holds all the calls that it can.");
    }
    return sessions.computeIfAbsent(
        request.id(), id -> new Pipecatcall(id, hostId, request.llmType(), Instant.now()));
  }

  @Override
  public synchronized Pipecatcall get(UUID id) {
    Pipecatcall call = sessions.get(id);
    if (call == null) {
      throw new RpcStatusException(404, "PIPECATCALL_NOT_FOUND", "This pod holds no such call.");
    }
    return call;
  }

  @Override
  public synchronized Pipecatcall terminate(String hostId, UUID id) {
    Pipecatcall call = get(id);
    sessions.remove(id);
    return call;
  }

  @Override
  public Message sendMessage(
      String hostId,
      UUID pipecatcallId,
      String messageId,
      String messageText,
      boolean runImmediately,
      boolean audioResponse) {
    return new Message(messageId, pipecatcallId, messageText, get(pipecatcallId).hostId());
  }

  /** Waits until every session has ended, or the time has passed. */
  synchronized void awaitNoSessions(Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!sessions.isEmpty() && deadline - System.nanoTime() > 0) {
      wait(100);
    }
  }
}
