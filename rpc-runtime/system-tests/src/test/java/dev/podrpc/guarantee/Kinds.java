package dev.podrpc.guarantee;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.PoolKey;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A method for each kind of call, in an idempotent form and in one that is not. */
@RpcService(queue = Kinds.QUEUE)
interface Kinds {
  String QUEUE = "kinds.request";

  /** The first pod claims this key. */
  String ROOM = "room";

  /** Every pod joins this pool. */
  String POOL = "model";

  /** Each takes so many milliseconds, and answers with its id. */
  @Rpc(idempotent = true)
  String read(String id, int millis, String padding);

  String write(String id, int millis, String padding);

  @Rpc(idempotent = true)
  CompletableFuture<String> readLater(String id, int millis);

  CompletableFuture<String> writeLater(String id, int millis);

  @Rpc(idempotent = true)
  CompletableFuture<String> readQuickly(String id);

  CompletableFuture<String> writeQuickly(String id);

  @PerPod
  @Rpc(idempotent = true)
  String readOnPod(@HostId String hostId, String id);

  @PerPod
  String writeOnPod(@HostId String hostId, String id);

  @PerPod
  @Rpc(idempotent = true)
  String readInSession(@SessionKey(create = true) String room, String id);

  @PerPod
  String writeInSession(@SessionKey(create = true) String room, String id);

  @Rpc(idempotent = true)
  String readInPool(@PoolKey String pool, String id, int millis);

  String writeInPool(@PoolKey String pool, String id, int millis);

  @Rpc(idempotent = true)
  String readLimited(String id, int millis);

  String writeLimited(String id, int millis);

  /** Sends the characters of the id, one by one. */
  @Rpc(idempotent = true)
  Stream<String> readItems(String id);

  Stream<String> writeItems(String id);

  /** Sends each item back. */
  @Rpc(idempotent = true)
  Stream<String> readBothWays(String id, Stream<String> items);

  Stream<String> writeBothWays(String id, Stream<String> items);

  /** Blocks a handler, and answers with so many characters. It is not written down. */
  @Rpc(idempotent = true, timeoutMillis = 60_000)
  CompletableFuture<String> burn(int millis, String padding, int replySize);

  @Rpc(idempotent = true, timeoutMillis = 60_000)
  CompletableFuture<String> burnInPool(
      @PoolKey String pool, int millis, String padding, int replySize);

  /** Makes all the pod's work hang for a while. */
  @PerPod
  void hang(@HostId String hostId, int millis);
}
