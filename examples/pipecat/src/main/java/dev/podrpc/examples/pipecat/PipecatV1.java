package dev.podrpc.examples.pipecat;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.UUID;

/** Voice sessions. Any pod can start one, and only that pod can take it further. */
// snippet:contract
@RpcService(queue = "bin-manager.pipecat-manager.request")
public interface PipecatV1 {
  @Rpc("POST /v1/pipecatcalls")
  Pipecatcall start(@Body StartCall request);

  @Rpc("GET /v1/pipecatcalls/{id}")
  Pipecatcall get(UUID id);

  @PerPod
  @Rpc("POST /v1/pipecatcalls/{id}/stop")
  Pipecatcall terminate(@HostId String hostId, UUID id);

  @PerPod
  @Rpc("POST /v1/messages")
  Message sendMessage(
      @HostId String hostId,
      UUID pipecatcallId,
      String messageId,
      String messageText,
      boolean runImmediately,
      boolean audioResponse);
}
// end:contract
