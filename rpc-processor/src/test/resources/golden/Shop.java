package demo;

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
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

@NullMarked
public final class Shop {
  public record User(String name) {}

  public interface Crud<T, K> {
    @ServeStale(maxAgeSeconds = 60)
    @Rpc("GET /v1/users/{id}")
    Optional<T> find(K id);

    void save(@Body @Nullable T value);
  }

  @RpcService(queue = "shop", podQueue = "shop.{host}.request")
  public interface Users extends Crud<User, Long> {
    @Rpc(value = "GET /v1/users?page_token&page_size", unwrap = "groups", timeoutMillis = 500)
    Map<String, List<User>> list(int pageSize, @Nullable String pageToken);

    @Rpc(value = "PUT /v1/users/{user_id}/tags", idempotent = true)
    CompletableFuture<Void> tag(
        long userID,
        @JsonProperty("labels") List<@Nullable String> tags,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) String note);

    @PerPod
    CompletionStage<? extends User> guess(@HostId UUID pod, @BreakerKey String model);

    @BreakerKey
    int count(String... names);

    default boolean exists(long id) {
      return find(id).isPresent();
    }
  }
}
