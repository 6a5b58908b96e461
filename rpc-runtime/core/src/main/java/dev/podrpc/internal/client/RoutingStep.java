package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.podrpc.internal.contract.KeyNames;
import dev.podrpc.internal.contract.KeyRoute;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Text;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the address of a call that is routed by a key, and finds it again if the key has moved. A
 * request is sent again only when it is certain that it did not run.
 */
final class RoutingStep implements CallStep {
  private static final int MAX_OWNERS = 50_000;
  private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(5);
  private static final long MAX_PAUSE_NANOS = MILLISECONDS.toNanos(200);

  private record Session(String queue, String key) {}

  private final RequestSender sender;
  private final Attempt.Shared shared;
  private final Cache<Session, String> owners =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_OWNERS).build();

  // A call that pauses has no exchange that closing would end. It leaves when its pause ends.
  private final Set<Routing<?>> pausing = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  RoutingStep(RequestSender sender, Attempt.Shared shared) {
    this.sender = sender;
    this.shared = shared;
  }

  @Override
  public <R extends @Nullable Object> Running start(ClientCall<R> call, Consumer<Outcome<R>> done) {
    Invocation.Destination to = call.invocation().to;
    if (to.key() == null) {
      return sender.sendRequest(call, to, done);
    }
    Routing<R> routing = new Routing<>(call, to.key(), done);
    routing.step(routing::route);
    return routing;
  }

  void close() {
    closed = true;
    pausing.forEach(routing -> routing.call.executor().execute(routing::endPause));
  }

  /** The way of one attempt to a pod that has its key. */
  private final class Routing<R extends @Nullable Object> implements Running {
    private final ClientCall<R> call;
    private final Invocation.Destination home;
    private final KeyRoute route;
    private final Session session;
    private final Consumer<Outcome<R>> done;
    private Running current = NOTHING;
    private int steps;
    private long pause;
    private boolean ended;

    Routing(ClientCall<R> call, KeyRoute route, Consumer<Outcome<R>> done) {
      this.call = call;
      this.route = route;
      this.done = done;
      home = call.invocation().to;
      session = new Session(route.queues().shared(), route.key());
    }

    @Override
    public void cancel() {
      ended = true;
      pausing.remove(this);
      current.cancel();
    }

    /** A step can end, and start the next, before it returns. */
    void step(Supplier<Running> next) {
      int number = ++steps;
      try {
        Running started = next.get();
        current = number == steps ? started : current;
      } catch (Throwable thrown) { // Encoding runs the user's serializers.
        end(new Outcome.Aborted<>(thrown));
      }
    }

    Running route() {
      Duration delay = call.invocation().delay;
      if (!route.kind().isSession()) {
        return delay == null || delay.isZero() ? toPool() : toAnyPod();
      }
      // Nothing comes back from a one-way call to say that the key has moved.
      String owner = delay == null ? owners.getIfPresent(session) : null;
      return owner != null ? toOwner(owner, true) : findOwner();
    }

    void endPause() {
      if (pausing.remove(this)) {
        current.cancel();
        step(this::route);
      }
    }

    private Running findOwner() {
      byte[] unused = call.encode(); // The caller may change its arguments once it has its future.
      OwnerLookup lookup = new OwnerLookup(sender, shared, call, route, this::onOwner);
      lookup.start();
      return lookup;
    }

    private void onOwner(Outcome<String> outcome) {
      if (outcome instanceof Outcome.Succeeded<String> found) {
        owners.put(session, found.result());
        step(() -> toOwner(found.result(), false));
      } else if (!(outcome instanceof Outcome.Failed<String> failed)) {
        end(new Outcome.Aborted<>(requireNonNull(outcome.thrown())));
      } else if (failed.failure() instanceof Failure.TargetUnavailable) {
        onNoPod("no pod owns the key " + Text.quote(route.key()));
      } else if (failed.failure() instanceof Failure.Timeout && call.timeoutNanos() > 0) {
        failUnreached(
            "the owner of the key " + Text.quote(route.key()) + " did not answer in time");
      } else if (failed.failure() instanceof Failure.BrokerUnavailable down) {
        fail(new Failure.BrokerUnavailable(down.detail(), false));
      } else {
        fail(failed.failure());
      }
    }

    private Running toOwner(String hostId, boolean isRemembered) {
      Address pod = new Address(route.queues().pod(hostId), Address.Kind.POD);
      return sender.sendRequest(
          call,
          home.at(pod, home.breakerKey()),
          outcome -> {
            Failure failure = outcome instanceof Outcome.Failed<R> failed ? failed.failure() : null;
            boolean isElsewhere =
                isNotHere(outcome)
                    || failure instanceof Failure.TargetUnavailable
                    || (isRemembered && failure instanceof Failure.CircuitOpen);
            if (isElsewhere || failure instanceof Failure.Timeout) {
              owners.asMap().remove(session, hostId);
            }
            endOrRouteAgain(outcome, isElsewhere);
          });
    }

    private Running toPool() {
      String queue = route.queues().shared();
      Address pool = new Address(KeyNames.pool(queue, route.key()), Address.Kind.POOL, queue);
      return sender.sendRequest(
          call,
          home.at(pool, route.key()),
          outcome -> {
            if (outcome instanceof Outcome.Failed<R> failed
                && failed.failure() instanceof Failure.TargetUnavailable) {
              onNoPod("no pod is in the pool " + Text.quote(route.key()));
            } else {
              endOrRouteAgain(outcome, isNotHere(outcome));
            }
          });
    }

    private Running toAnyPod() {
      return sender.sendRequest(
          call, home, outcome -> endOrRouteAgain(outcome, isNotHere(outcome)));
    }

    private void onNoPod(String detail) {
      if (route.kind().usesSharedQueue()) {
        step(this::toAnyPod);
      } else {
        failUnreached(detail);
      }
    }

    private void endOrRouteAgain(Outcome<R> outcome, boolean isElsewhere) {
      long now = shared.scheduler().now();
      if (!isElsewhere) {
        end(outcome);
      } else if (call.deadline() - now <= 2 * pause + FIRST_PAUSE_NANOS) {
        // A last try with hardly any time would only leave the outcome unknown.
        failUnreached(
            "no pod that has the key " + Text.quote(route.key()) + " was reached in time");
      } else if (pause == 0) {
        pause = FIRST_PAUSE_NANOS;
        step(this::route);
      } else {
        long until = now + pause;
        pause = Math.min(MAX_PAUSE_NANOS, 2 * pause);
        pausing.add(this);
        step(() -> call.executor().schedule(until, this::endPause));
        if (closed) {
          endPause();
        }
      }
    }

    private boolean isNotHere(Outcome<R> outcome) {
      return outcome instanceof Outcome.Failed<R> failed
          && failed.failure() instanceof Failure.ErrorReply reply
          && ErrorReason.KEY_NOT_HERE.matches(reply.statusCode(), reply.error());
    }

    private void failUnreached(String detail) {
      fail(new Failure.TargetUnavailable(detail));
    }

    private void fail(Failure why) {
      end(OutcomeClassifier.notSent(shared.exceptions(), call.invocation(), session.queue(), why));
    }

    private void end(Outcome<R> outcome) {
      if (!ended) {
        ended = true;
        done.accept(outcome);
      }
    }
  }
}
