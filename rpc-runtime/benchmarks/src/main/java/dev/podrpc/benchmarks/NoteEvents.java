package dev.podrpc.benchmarks;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.RpcEvents;

/** The events that podrpc is measured through. */
@RpcEvents(exchange = "bench.podrpc.event")
public interface NoteEvents {
  void noted(@Body Note note);
}
