package release;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.concurrent.CompletableFuture;

/** The part of the tests' Lab contract that a program on a release uses. */
@RpcService(queue = "lab.request")
public interface Lab {
  @Rpc("GET /v1/echo-later?text")
  CompletableFuture<String> echoLater(String text);

  @Rpc("POST /v1/work")
  String work(String text);

  @PerPod
  @Rpc("POST /v1/sessions")
  String session(@HostId String hostId, String text);
}
