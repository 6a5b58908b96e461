package dev.podrpc.examples.inference;

import dev.podrpc.annotation.PoolKey;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.ServeStale;

/** Scores a text with one version of a model. */
// snippet:contract
@RpcService(queue = "inference.request")
public interface Inference {
  @ServeStale(maxAgeSeconds = 300)
  @Rpc(value = "POST /v1/models/{model}/score", idempotent = true)
  Score score(@PoolKey(orAnyPod = true) String model, String text);

  record Score(String model, double value) {}
}
// end:contract
