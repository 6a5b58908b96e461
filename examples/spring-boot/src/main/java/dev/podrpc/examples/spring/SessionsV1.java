package dev.podrpc.examples.spring;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.RpcService;
import java.util.UUID;

// snippet:contract
@RpcService(queue = "sessions.request")
public interface SessionsV1 {
  record Session(UUID id, String hostId) {}

  Session start();

  @PerPod
  Session stop(@HostId String hostId, UUID id);
}
// end:contract
