package dev.podrpc.chaos;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.Stream;

/** Calls that carry their number, so that each run and each answer can be traced to one. */
@RpcService(queue = Numbered.QUEUE)
interface Numbered {
  String QUEUE = "chaos.request";
  int TIMEOUT_MILLIS = 3000;

  @Rpc(timeoutMillis = TIMEOUT_MILLIS, idempotent = true)
  String read(int number);

  @Rpc(timeoutMillis = TIMEOUT_MILLIS)
  String write(int number);

  @PerPod
  @Rpc(timeoutMillis = TIMEOUT_MILLIS)
  CompletableFuture<String> writeOnPod(@HostId String hostId, int number);

  /** {@code sentAt} is the caller's {@link System#nanoTime}, for the pod's {@link KeyLog}. */
  @PerPod
  String writeInSession(
      @SessionKey(create = true) String key, int number, long sentAt, boolean thenRelease);

  /** Makes the pod try to claim the key. */
  @PerPod
  boolean claim(@HostId String hostId, String key, long sentAt);

  /** Answers with the host id of the pod that runs it. It is not written down. */
  @PerPod
  String ownerOf(@SessionKey(create = true) String key);

  @PerPod
  Set<String> keysOf(@HostId String hostId);

  /** It has a limit of two in each pod. */
  String writeLimited(int number);

  String writeLarge(int number, String padding);

  /** Streams the numbers from {@code first} on. It is not written down. */
  Stream<Integer> count(int first, int count);

  /** Sends each number back. It is not written down. */
  Stream<Integer> mirror(Stream<Integer> numbers);

  /** Takes that long, and answers with that many characters. It is not written down. */
  @Rpc(idempotent = true)
  CompletableFuture<String> burn(int millis, int replySize);

  /** Halts the pod that runs it. */
  @Rpc(idempotent = true)
  void poison();

  /** Makes the pod's handlers of the shared queue hang for a while. */
  @PerPod
  void hang(@HostId String hostId, int millis);

  @PerPod
  Footprint footprint(@HostId String hostId);

  /** Counts from zero, five times a second, for as long as it is read. */
  @PerPod
  Flow.Publisher<Integer> ticks(@HostId String hostId);

  /** When the pod last got its connections back, in milliseconds since the epoch. */
  @PerPod
  long connectedAt(@HostId String hostId);
}
