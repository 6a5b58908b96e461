package dev.podrpc.chaos;

import dev.podrpc.annotation.RpcEvents;

/** The events of the chaos run, which take their numbers from the same ledger as the calls. */
@RpcEvents(exchange = "chaos.event")
interface NumberedEvents {
  String QUEUE = "chaos.subscribe";

  void happened(int number);
}
