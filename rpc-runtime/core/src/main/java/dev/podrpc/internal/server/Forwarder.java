package dev.podrpc.internal.server;

import dev.podrpc.internal.contract.MethodDescriptor;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Sends a one-way request on to a pod that has its key. The serving side cannot make calls itself.
 */
public interface Forwarder {
  CompletableFuture<?> forward(
      MethodDescriptor method, String key, byte[] request, Map<String, String> headers);
}
