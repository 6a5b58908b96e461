package dev.podrpc.chaos;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.concurrent.CompletableFuture;

/** Calls that carry their number, so that each run and each answer can be traced to one. */
@RpcService(queue = Numbered.QUEUE)
interface Numbered {
  String QUEUE = "chaos.request";
  int TIMEOUT_MILLIS = 3000;

  @Rpc(timeoutMillis = TIMEOUT_MILLIS, idempotent = true)
  String read(int number);

  @Rpc(timeoutMillis = TIMEOUT_MILLIS)
  String write(int number);

  @PerPod
  @Rpc(timeoutMillis = TIMEOUT_MILLIS)
  CompletableFuture<String> writeOnPod(@HostId String hostId, int number);

  @PerPod
  Footprint footprint(@HostId String hostId);
}
