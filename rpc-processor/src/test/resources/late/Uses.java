package uses;

import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.List;
import late.Names;
import late.Parent;
import late.Value;
import org.jspecify.annotations.Nullable;

public interface Uses {
  @RpcService(queue = "q")
  interface Type {
    List<@Nullable Value> get();
  }

  @RpcService(queue = "q")
  interface ParentType extends Parent<Value> {}

  @RpcService(queue = Names.NAME)
  interface Queue {}

  @RpcService(queue = "q")
  interface Route {
    @Rpc("GET /" + Names.NAME)
    void get();
  }
}
