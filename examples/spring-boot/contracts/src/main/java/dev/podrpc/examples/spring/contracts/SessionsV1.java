package dev.podrpc.examples.spring.contracts;

import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;
import jakarta.validation.constraints.NotBlank;
import java.util.UUID;
import java.util.concurrent.Flow;

// snippet:contract
@PerPod
@RpcService(queue = "sessions.request")
public interface SessionsV1 {
  record Session(UUID id, String title) {}

  /** Starts a session, or takes one over from a pod that is shutting down. */
  @Rpc(idempotent = true)
  Session open(@SessionKey(create = true) UUID id, @NotBlank String title);

  void say(@SessionKey UUID id, @NotBlank String text);

  /** The session's title, and then all that is said until it stops or moves. */
  Flow.Publisher<String> watch(@SessionKey UUID id);

  void stop(@SessionKey UUID id);
}
// end:contract
