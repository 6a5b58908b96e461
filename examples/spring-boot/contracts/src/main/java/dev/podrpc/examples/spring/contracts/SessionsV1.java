package dev.podrpc.examples.spring.contracts;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.RpcService;
import jakarta.validation.constraints.NotBlank;
import java.util.UUID;
import java.util.concurrent.Flow;

// snippet:contract
@RpcService(queue = "sessions.request")
public interface SessionsV1 {
  record Session(UUID id, String hostId, String tenant) {}

  Session start(@NotBlank String title);

  @PerPod
  void say(@HostId String hostId, UUID id, @NotBlank String text);

  /** The session's title, and then all that is said until it stops or moves. */
  @PerPod
  Flow.Publisher<String> watch(@HostId String hostId, UUID id);

  @PerPod
  void stop(@HostId String hostId, UUID id);

  /** Takes over a session from a pod that is shutting down. */
  Session adopt(UUID id, @NotBlank String title);

  /** Where a session is now. Ask after {@code SESSION_MOVED}, or when a watch ends. */
  @PerPod
  Session locate(@HostId String hostId, UUID id);
}
// end:contract
