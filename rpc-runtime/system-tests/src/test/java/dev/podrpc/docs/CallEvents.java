package dev.podrpc.docs;

import dev.podrpc.annotation.Event;
import dev.podrpc.annotation.RpcEvents;

// snippet:contract
@RpcEvents(exchange = "calls.event")
public interface CallEvents {
  @Event("call_hangup")
  void hungUp(String callId, int seconds);
}
// end:contract
