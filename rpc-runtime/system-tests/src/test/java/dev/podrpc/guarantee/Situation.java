package dev.podrpc.guarantee;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns of the guarantee test. Each returns when it has ended. */
enum Situation {
  ROLLING_RESTART,
  KILLED_POD,
  HUNG_POD,
  FULL_POD,
  OVERLOAD,
  LOST_CONNECTION,
  ALARM,
  SMALL_HEAP_ON_A_SLOW_LINK,
  /** It comes last, because it leaves a cluster with a dead node. */
  LOST_NODE;

  /** The table of the manual's page on guarantees. */
  boolean mayFail(Kind kind, boolean idempotent) {
    return switch (this) {
      case FULL_POD, OVERLOAD -> false;
      case ROLLING_RESTART, HUNG_POD -> kind.isForOnePod();
      case LOST_CONNECTION, LOST_NODE -> kind.isForOnePod() || (!idempotent && !kind.isStored());
      case KILLED_POD -> kind.isForOnePod() || kind.isStream() || (!idempotent && !kind.isStored());
      case ALARM, SMALL_HEAP_ON_A_SLOW_LINK -> true;
    };
  }

  /** Whether a stored request that is not idempotent may be dropped, since it may have run. */
  boolean mayDrop() {
    return this == KILLED_POD || this == LOST_CONNECTION || this == LOST_NODE;
  }

  /** Two pods are serving, and calls of every kind are being made. The first pod is the victim. */
  void happen(Pods pods, Traffic traffic, KindsClient other) throws InterruptedException {
    switch (this) {
      case ROLLING_RESTART -> {
        for (int i = 0; i < 2; i++) {
          pods.start();
          pods.closeOldest();
        }
      }
      case KILLED_POD -> {
        pods.killOldest();
        Thread.sleep(2000);
      }
      case HUNG_POD -> {
        // The calls that the pod starts are lost, until it is full or knows that it is stuck.
        traffic.excuseCallsFor(Duration.ofSeconds(6));
        other.hang(pods.oldestId(), 9000);
        Thread.sleep(9000);
      }
      case FULL_POD -> {
        List<CompletableFuture<String>> filling = new ArrayList<>();
        traffic.pauseWhile(
            () -> {
              pods.closeOldest();
              IntStream.range(0, 64).forEach(i -> filling.add(other.burn(9000, "", 0)));
              pods.start();
            });
        filling.forEach(CompletableFuture::join);
      }
      case OVERLOAD -> {
        List<CompletableFuture<String>> batch = new ArrayList<>();
        for (int i = 0; i < 600; i++, Thread.sleep(10)) { // The pods can do 256 a second.
          IntStream.range(0, 4).forEach(each -> batch.add(burn(other, each, 500, "", 0)));
        }
        batch.forEach(CompletableFuture::join);
      }
      case LOST_CONNECTION -> {
        pods.oldestLink().cut();
        Thread.sleep(1000);
        pods.oldestLink().restore();
        Thread.sleep(2000);
      }
      case LOST_NODE -> {
        pods.node().kill();
        Thread.sleep(8000);
      }
      case ALARM -> {
        pods.node().raiseMemoryAlarm();
        Thread.sleep(2000);
        pods.node().clearMemoryAlarm();
      }
      case SMALL_HEAP_ON_A_SLOW_LINK -> {
        pods.closeOldest();
        pods.oldestLink().throttle(250_000_000 / 8);
        String upload = "x".repeat(2_000_000);
        other.burn(0, "", 0).join();
        Stream.concat(
                IntStream.range(0, 70).mapToObj(i -> burn(other, i, 300, upload, 0)),
                IntStream.range(0, 1300)
                    .mapToObj(i -> burn(other, i, 0, "", 100_000).thenApply(reply -> "")))
            .toList()
            .forEach(CompletableFuture::join);
      }
    }
  }

  /** Puts every other call of a load on the pool's queue, and the rest on the shared queue. */
  private static CompletableFuture<String> burn(
      KindsClient client, int index, int millis, String padding, int replySize) {
    return index % 2 == 0
        ? client.burn(millis, padding, replySize)
        : client.burnInPool(Kinds.POOL, millis, padding, replySize);
  }
}
