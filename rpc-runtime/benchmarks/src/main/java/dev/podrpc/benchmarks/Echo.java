package dev.podrpc.benchmarks;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.concurrent.CompletableFuture;

/** The contract that podrpc is measured through. */
@RpcService(queue = Echo.QUEUE)
public interface Echo {
  String QUEUE = "bench.podrpc";

  @Rpc("POST /v1/notes")
  Note echo(@Body Note note);

  @Rpc(value = "PUT /v1/notes", idempotent = true)
  Note echoIdempotent(@Body Note note);

  @Rpc(value = "POST /v1/later", idempotent = true)
  CompletableFuture<Note> echoLater(@Body Note note);

  @PerPod
  @Rpc("POST /v1/notes")
  Note echoOn(@HostId String hostId, @Body Note note);

  /** Answers with what it is given. */
  final class Service implements Echo {
    @Override
    public Note echo(Note note) {
      return note;
    }

    @Override
    public Note echoIdempotent(Note note) {
      return note;
    }

    @Override
    public CompletableFuture<Note> echoLater(Note note) {
      return CompletableFuture.completedFuture(note);
    }

    @Override
    public Note echoOn(String hostId, Note note) {
      return note;
    }
  }
}
