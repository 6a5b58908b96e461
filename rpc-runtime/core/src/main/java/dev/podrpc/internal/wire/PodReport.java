package dev.podrpc.internal.wire;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * What a pod says of itself when it is looked for.
 *
 * @param hostId empty if the pod has none
 * @param status {@code healthy}, {@code degraded} or {@code draining}
 * @param keyCount how many session keys it owns
 * @param keys the first hundred of those, in order
 */
public record PodReport(
    @JsonProperty("host_id") String hostId,
    @JsonProperty("service") String service,
    @JsonProperty("status") String status,
    @JsonProperty("contracts") List<String> contracts,
    @JsonProperty("routes") List<String> routes,
    @JsonProperty("key_count") int keyCount,
    @JsonProperty("keys") List<String> keys,
    @JsonProperty("pools") List<String> pools) {}
