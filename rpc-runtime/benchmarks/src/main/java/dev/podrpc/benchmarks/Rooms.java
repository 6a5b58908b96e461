package dev.podrpc.benchmarks;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;

/** The same call, routed by a host id and by a session key. */
@RpcService(queue = "bench.rooms")
public interface Rooms {
  @PerPod
  Note byHostId(@HostId String hostId, String room, Note note);

  @PerPod
  Note byKey(@SessionKey String room, Note note);

  /** Answers with what it is given. */
  final class Service implements Rooms {
    @Override
    public Note byHostId(String hostId, String room, Note note) {
      return note;
    }

    @Override
    public Note byKey(String room, Note note) {
      return note;
    }
  }
}
