package dev.podrpc.internal.wire;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pod says of itself when it is looked for.
 *
 * @param hostId empty if the pod has none
 * @param status {@code healthy}, {@code degraded} or {@code draining}
 * @param keyCount how many session keys it owns
 * @param keys the first hundred of those, in order
 * @param load null from a pod of 0.2.0
 */
public record PodReport(
    @JsonProperty("host_id") String hostId,
    @JsonProperty("service") String service,
    @JsonProperty("status") String status,
    @JsonProperty("contracts") List<String> contracts,
    @JsonProperty("routes") List<String> routes,
    @JsonProperty("key_count") int keyCount,
    @JsonProperty("keys") List<String> keys,
    @JsonProperty("pools") List<String> pools,
    @JsonProperty("load") @Nullable Load load) {
  /** How busy a pod is, and has been in the last 10 to 20 seconds. Times are in microseconds. */
  public record Load(
      @JsonProperty("level") double level,
      @JsonProperty("handlers") long handlers,
      @JsonProperty("streams") long streams,
      @JsonProperty("refusals") long refusals,
      @JsonProperty("p50_us") long p50,
      @JsonProperty("p99_us") long p99,
      @JsonProperty("longest_running_us") long longestRunning) {}
}
