package frozen;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.BreakerKey;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.ServeStale;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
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

  Stream<String> words(@JsonProperty(required = true) @JsonAlias("line") String text);

  @PerPod
  Flow.Publisher<String> events(@HostId String hostId);
}
