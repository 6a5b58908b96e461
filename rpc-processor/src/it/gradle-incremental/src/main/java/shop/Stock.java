package shop;

import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;

@RpcService(queue = "stock")
public interface Stock {
  @Rpc("GET /v1/stock/{item}")
  int count(String item);
}
