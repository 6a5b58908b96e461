package dev.podrpc.spring.app;

import dev.podrpc.annotation.RpcEvents;
import jakarta.validation.constraints.NotBlank;

@RpcEvents(exchange = "calls.event")
public interface CallEvents {
  void hungUp(@NotBlank String callId);
}
