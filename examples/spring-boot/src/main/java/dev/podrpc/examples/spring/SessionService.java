package dev.podrpc.examples.spring;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Service;

// snippet:service
@Service
class SessionService implements SessionsV1 {
  private final Set<UUID> open = new HashSet<>();
  private final String ownHostId;

  SessionService(RpcRuntime runtime) {
    ownHostId = runtime.hostId();
  }

  @Override
  public synchronized Session start() {
    if (open.size() >= 1000) {
      throw new RpcStatusException(429, "POD_FULL", "this pod has no room for a session");
    }
    UUID id = UUID.randomUUID();
    open.add(id);
    return new Session(id, ownHostId);
  }

  @Override
  public synchronized Session stop(String hostId, UUID id) {
    if (!open.remove(id)) {
      throw new RpcStatusException(404, "SESSION_NOT_FOUND", "this pod has no such session");
    }
    return new Session(id, hostId);
  }
}
// end:service
