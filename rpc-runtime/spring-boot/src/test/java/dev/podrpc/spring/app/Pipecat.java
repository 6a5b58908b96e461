package dev.podrpc.spring.app;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.RpcService;

@RpcService(queue = "pipecat")
public interface Pipecat {
  String start();

  @PerPod
  String stop(@HostId String hostId);

  /** A nested contract, on the same queue. */
  @RpcService(queue = "pipecat")
  interface Admin {
    int sessions();
  }
}
