package dev.podrpc.guarantee;

import dev.podrpc.annotation.RpcEvents;
import java.util.List;

/** Every pod subscribes both queues to this event, so each queue's handler should run for it. */
@RpcEvents(exchange = "kinds.event")
interface KindsEvents {
  String DEFAULT_QUEUE = "kinds.subscribe";
  String QUORUM_QUEUE = "kinds.subscribe-quorum";

  void happened(String id);

  /** What the pods write down for an event. */
  static List<String> runsOf(String id) {
    return List.of(runOf(DEFAULT_QUEUE, id), runOf(QUORUM_QUEUE, id));
  }

  static String runOf(String queue, String id) {
    return id + " in " + queue;
  }
}
