package dev.podrpc.spring.library;

import dev.podrpc.annotation.RpcService;

/** Stands for a contract from a jar: it is outside the application's package. */
@RpcService(queue = "billing")
public interface Billing {
  int balance();

  @RpcService(queue = "billing")
  interface V2 extends Billing {
    int credit();
  }
}
