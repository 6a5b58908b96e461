package dev.podrpc.system;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Event;
import dev.podrpc.annotation.RpcEvents;
import java.util.concurrent.CompletableFuture;

@RpcEvents(exchange = CallEvents.EXCHANGE)
interface CallEvents {
  String EXCHANGE = "bin-manager.call-manager.event";

  record Call(String id, String hangupReason) {}

  @Event("call_hangup")
  void hungUp(@Body Call call);

  CompletableFuture<Void> callRinging(String id);
}
