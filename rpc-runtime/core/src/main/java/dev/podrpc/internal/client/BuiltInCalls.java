package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.contract.KeyNames;
import dev.podrpc.internal.contract.KeyRoute;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.wire.PodReport;
import dev.podrpc.internal.wire.Pong;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.WireException;
import dev.podrpc.internal.wire.WireFormat;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The requests that the runtime makes by itself. */
public final class BuiltInCalls {
  private static final Duration PING_TIMEOUT = Duration.ofSeconds(1);
  private static final MethodName PODS = new MethodName("RpcRuntime", "pods");
  private static final MethodName HEALTH = new MethodName("RpcRuntime", "watchHealth");

  private static final MethodName OWNER = new MethodName("RpcRuntime", "findOwner");

  /** What a request for a target's health found out. */
  enum Health {
    HEALTHY,
    DEGRADED,
    NO_ANSWER,
    NO_QUEUE,
    /** The breaker is cooling down, so nothing was sent. */
    NOT_ASKED,
    /** The request failed for a reason that says nothing about the target. */
    UNKNOWN;

    /** A 404 comes from a service that has no health checks, such as one written in Go. */
    static Health of(Reply reply) {
      return reply.statusCode() < 500 ? HEALTHY : DEGRADED;
    }

    static Health of(Failure failure) {
      if (failure instanceof Failure.Timeout) {
        return NO_ANSWER;
      }
      if (failure instanceof Failure.TargetUnavailable) {
        return NO_QUEUE;
      }
      return failure instanceof Failure.CircuitOpen ? NOT_ASKED : UNKNOWN;
    }
  }

  private BuiltInCalls() {}

  /**
   * Asks whether a pod is reachable.
   *
   * @throws IllegalArgumentException if {@code hostId} cannot name a queue
   */
  public static Invocation<Boolean> ping(
      ContractDescriptor contract, String hostId, @Nullable Duration timeout, Client client) {
    MethodName name = new MethodName(contract.name(), "ping");
    String queue;
    try {
      queue = contract.queues().withPrefix(client.queuePrefix()).pod(hostId);
    } catch (IllegalArgumentException e) {
      throw Invocation.badArgument(name, e);
    }
    return of(
        RemoteMethod.undeclared(
            name, Purpose.PING, false, Objects.requireNonNullElse(timeout, PING_TIMEOUT)),
        new Address(queue, Address.Kind.UNKNOWN),
        get(Route.PING),
        ResultReader.ofAnyReply(reply -> checkSender(reply, hostId, client.format())),
        null);
  }

  /** Asks every pod of a queue to report. */
  public static Invocation<List<PodReport>> findPods(String queue, Duration timeout) {
    Function<Reply, List<PodReport>> noReport =
        reply -> {
          throw new WireException("it is not a pod's report");
        };
    return of(
        RemoteMethod.undeclared(PODS, Purpose.HEALTH, false, timeout),
        new Address(QueueNames.check("queue", queue), Address.Kind.EVERY_POD),
        (format, serviceName, requestId) -> new byte[0],
        new ResultReader<>(noReport, false, "reply", PodSearch::new),
        null);
  }

  /** Asks the owner of a session key for its host id. */
  static Invocation<String> findOwner(KeyRoute route, Duration timeout, WireFormat format) {
    String queue = route.queues().shared();
    return of(
        RemoteMethod.undeclared(OWNER, Purpose.HEALTH, true, timeout),
        new Address(KeyNames.session(queue, route.key()), Address.Kind.KEY, queue),
        (unused, serviceName, requestId) -> new byte[0],
        ResultReader.<String>ofResult(
            reply ->
                format
                    .tryRead(reply, Pong.class)
                    .map(Pong::hostId)
                    .orElseThrow(() -> new WireException("it does not name the key's owner"))),
        null);
  }

  /** Asks a target for its health. A failure is a finding too, so it is returned as the result. */
  static Invocation<Health> health(String queue, Duration timeout) {
    return of(
        RemoteMethod.undeclared(HEALTH, Purpose.HEALTH, true, timeout),
        new Address(queue, Address.Kind.UNKNOWN),
        get(Route.HEALTH),
        ResultReader.<Health>ofAnyReply(Health::of),
        (exception, failure) -> CompletableFuture.completedFuture(Health.of(failure)));
  }

  /** Any reply shows that the pod is reachable, unless it is a 200 from another pod. */
  private static boolean checkSender(Reply reply, String hostId, WireFormat format) {
    String sender =
        reply.statusCode() == 200
            ? format.tryRead(reply, Pong.class).map(Pong::hostId).orElse("")
            : "";
    if (!sender.isEmpty() && !sender.equals(hostId)) {
      throw new OutcomeClassifier.WrongSender(
          "the pod " + Text.quote(sender) + " answered in its place");
    }
    return true;
  }

  private static Invocation.RequestWriter get(Route route) {
    return (format, serviceName, requestId) ->
        format.request(route.verb(), route.path(), serviceName, requestId, null);
  }

  private static <R> Invocation<R> of(
      RemoteMethod method,
      Address to,
      Invocation.RequestWriter request,
      ResultReader<R> result,
      Invocation.@Nullable Fallback<R> fallback) {
    return new Invocation<>(
        method,
        new Invocation.Destination(to, null),
        Invocation.Timing.USUAL,
        null,
        request,
        null,
        result,
        fallback);
  }
}
