package frozen;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.BreakerKey;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.ServeStale;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Uses every member of dev.podrpc.generated. */
@RpcService(queue = "frozen.request", podQueue = "frozen.{host}.request")
public interface Shelf {
  @ServeStale(maxAgeSeconds = 600)
  @Rpc(value = "GET /v1/{row}?limit", unwrap = "titles", timeoutMillis = 20_000)
  List<@Nullable String> titles(@BreakerKey String row, int limit);

  @BreakerKey
  @Rpc(idempotent = true)
  CompletableFuture<Integer> count(@Body List<String>[] rows);

  @PerPod
  void reserve(@HostId String hostId, long readerId, @JsonInclude(JsonInclude.Include.NON_EMPTY) String note);
}
