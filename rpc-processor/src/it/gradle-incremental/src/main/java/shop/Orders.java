package shop;

import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;

@RpcService(queue = "orders")
public interface Orders {
  @Rpc("GET /v1/orders/{id}")
  String status(long id);
}
