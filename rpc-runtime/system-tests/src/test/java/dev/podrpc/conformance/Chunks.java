package dev.podrpc.conformance;

import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.stream.Stream;

/** The contract to which the Python peer sends streams. */
@RpcService(queue = Chunks.QUEUE)
interface Chunks {
  String QUEUE = "chunks.request";

  @Rpc("POST /v1/heads?length")
  Stream<byte[]> heads(int length, Stream<byte[]> chunks);

  @Rpc("POST /v1/join")
  byte[] join(Stream<byte[]> chunks);
}
