package dev.podrpc.spring.library;

import dev.podrpc.annotation.RpcEvents;

@RpcEvents(exchange = "prices.event")
public interface PriceEvents {
  void changed(String product);
}
