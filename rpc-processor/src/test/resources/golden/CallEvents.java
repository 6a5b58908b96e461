package calls;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Event;
import dev.podrpc.annotation.RpcEvents;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

@RpcEvents(exchange = "bin-manager.call-manager.event")
public interface CallEvents {
  record Call(UUID id) {}

  @Event("call_hangup")
  void hungUp(@Body Call call);

  CompletableFuture<Void> callAnswered(@JsonProperty(required = true) UUID callId, @Nullable String stub);

  @Event("digits/\"$1\" {pressed}")
  CompletionStage<@Nullable Void> pressed(String... digits);

  void after(java.time.Duration silence);

  void reset();

  default void hungUp(UUID id) {
    hungUp(new Call(id));
  }
}
