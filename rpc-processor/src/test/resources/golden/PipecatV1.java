package demo;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.UUID;

@RpcService(queue = "bin-manager.pipecat-manager.request")
public interface PipecatV1 {
  record StartCall(String language) {}

  record Pipecatcall(UUID id, String hostId) {}

  @Rpc("POST /v1/pipecatcalls")
  Pipecatcall start(@Body StartCall request);

  @Rpc("GET /v1/pipecatcalls/{id}")
  Pipecatcall get(UUID id);

  @PerPod
  @Rpc("POST /v1/pipecatcalls/{id}/stop")
  Pipecatcall terminate(@HostId String hostId, UUID id);

  @PerPod
  @Rpc("POST /v1/messages")
  void sendMessage(@HostId String hostId, UUID pipecatcallId, String text, boolean runImmediately);
}
