package dev.podrpc.internal.transport.amqp.consume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.transport.amqp.Warnings;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Lets the pods of one queue agree on which copy of a delayed request runs. After a crash the
 * broker can deliver a request twice, to two pods, and neither copy is marked as redelivered.
 *
 * <p>Before a pod runs such a request, it appends a claim with the request's id to a {@link
 * ClaimStream} that all those pods read. The first claim for an id wins. Each delivery has one
 * token, however often its claim is written, so it cannot lose to itself.
 *
 * <p>Duplicates are rare, so the log is not worth a long wait. If the stream is refused or slow, or
 * the queue has only one pod, the pod goes by its own memory.
 */
final class ClaimLog implements ClaimStream.Listener {
  private static final int MAX_REMEMBERED = 100_000;
  private static final int PATIENCE_SECONDS = 10;

  /** A request that is still undecided when its pod closes would be dropped by the next pod. */
  private static final int LEAVING_PATIENCE_SECONDS = 1;

  private record Claim(
      String id, String token, long madeAt, DeliveredRequest request, Consumer<Boolean> decided) {}

  private final QueueSpec spec;
  private final ClaimStream stream;
  private final Warnings warnings = new Warnings();

  // By token. The prefetch bounds this map.
  private final Map<String, Claim> undecided = new ConcurrentHashMap<>();

  /** The token that won each id. Both are kept as hashes, which have a fixed size. */
  @GuardedBy("this")
  private final Map<UUID, UUID> winners = new LinkedHashMap<>();

  private volatile boolean isUsable = true;

  ClaimLog(QueueSpec spec) {
    this.spec = spec;
    stream = new ClaimStream(spec, this);
  }

  /**
   * Finds out whether this is the first copy of a delayed request that any pod is about to run. If
   * the broker takes the request back first, {@code decided} is not called.
   */
  void claim(DeliveredRequest request, Consumer<Boolean> decided) {
    String id = WireHeaders.text(request.properties(), WireHeaders.DELAYED_ID);
    if (id == null) {
      decided.accept(true);
      return;
    }
    Claim claim = new Claim(id, UUID.randomUUID().toString(), System.nanoTime(), request, decided);
    if (spec.isPerPod()) {
      decideAlone(claim);
    } else if (!spec.options().claimLog()) {
      onUnusable("the option claimLog is off");
      decideAlone(claim);
    } else if (isUsable) {
      undecided.put(claim.token(), claim);
      stream.append(claim.token(), id);
    } else if (decideAlone(claim)) {
      // Other pods may be able to read it, and its return shows that the stream works again.
      stream.append(claim.token(), id);
    }
  }

  /** Ends the claims that have waited long enough. The server's reconnect loop calls it. */
  void endOverdueClaims() {
    int patience = spec.hasLeft() ? LEAVING_PATIENCE_SECONDS : PATIENCE_SECONDS;
    for (Claim claim : List.copyOf(undecided.values())) {
      if (claim.request().isOrphaned()) {
        if (undecided.remove(claim.token()) != null) {
          stream.withdraw(claim.token());
          claim.request().givenBack();
        }
        continue;
      }
      if (isUsable && System.nanoTime() - claim.madeAt() > SECONDS.toNanos(patience)) {
        onUnusable(stream.explainDelay(patience));
      }
      if (!isUsable && undecided.remove(claim.token()) != null) {
        decideAlone(claim);
      }
    }
  }

  List<String> warnings() {
    return warnings.all();
  }

  void close(long deadline) {
    stream.close(deadline);
  }

  @Override
  public void onClaim(String token, byte[] id, boolean isOwn) {
    boolean won = wins(token, id);
    if (isOwn && !isUsable) {
      isUsable = true;
      warnings.clear(subject());
    }
    Claim own = undecided.remove(token);
    if (own != null && own.request().isOrphaned()) {
      own.request().givenBack();
    } else if (own != null) {
      own.decided().accept(won);
    }
  }

  @Override
  public void onUnusable(String reason) {
    warnings.set(
        subject(),
        "delayed requests that are not idempotent run without the claim log, and so can run twice, on two pods, after the broker crashes: "
            + reason);
    if (isUsable) {
      isUsable = false;
      spec.shared().wake().run();
    }
  }

  private String subject() {
    return "queue \"" + spec.name() + "\"";
  }

  private boolean decideAlone(Claim claim) {
    boolean won = wins(claim.token(), claim.id().getBytes(UTF_8));
    claim.decided().accept(won);
    return won;
  }

  private synchronized boolean wins(String token, byte[] id) {
    UUID claimant = UUID.nameUUIDFromBytes(token.getBytes(UTF_8));
    UUID earlier = winners.putIfAbsent(UUID.nameUUIDFromBytes(id), claimant);
    if (winners.size() > MAX_REMEMBERED) {
      winners.remove(winners.keySet().iterator().next());
    }
    return earlier == null || earlier.equals(claimant);
  }
}
