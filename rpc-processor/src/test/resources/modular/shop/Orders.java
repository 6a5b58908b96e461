package shop;

import dev.podrpc.RpcRuntime;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.RpcService;
import java.util.List;

// This is for the annotations here. Generated code must not need it.
@SuppressWarnings("exports")
@RpcService(queue = "orders")
public interface Orders {
  record Order(String pod, List<String> items) {}

  @PerPod
  Order place(@HostId String pod, List<String> items);

  static void main(String[] args) {
    try (RpcRuntime runtime = RpcRuntime.builder("shop").uri(args[0]).hostId("pod-1").build()) {
      runtime.serve(OrdersServer.bind(Order::new));
      OrdersClient orders = new OrdersClient(runtime).withTimeout(java.time.Duration.ofMinutes(1));
      orders.ping("pod-1");
      System.out.println(Orders.class.getModule() + ": " + orders.place("pod-1", List.of("tea")));
    }
  }
}
