package dev.podrpc.benchmarks;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.podrpc.BreakerPolicy;
import dev.podrpc.RpcRuntime;
import dev.podrpc.TargetUnavailableException;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/** Generated code on the default settings, with the breaker and Prometheus meters on both sides. */
final class Podrpc implements Contender {
  final EchoClient client;
  private final RpcRuntime caller;
  private final RpcRuntime pod;

  Podrpc(String uri) {
    this(uri, BreakerPolicy.builder());
  }

  Podrpc(String uri, BreakerPolicy.Builder policy) {
    pod = builder(uri).hostId("pod").build();
    pod.serve(EchoServer.bind(new Echo.Service()));
    caller = builder(uri).breaker(policy.build()).build();
    client = new EchoClient(caller);
  }

  /** Its breakers stay closed, so that each call to a dead pod is a trip to the broker. */
  static Podrpc neverOpening(String uri) {
    return new Podrpc(uri, BreakerPolicy.builder().consecutiveFailures(Integer.MAX_VALUE));
  }

  static RpcRuntime.Builder builder(String uri) {
    return RpcRuntime.builder("bench")
        .uri(uri)
        .meterRegistry(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
  }

  static void deleteQueue(String uri, String queue) {
    ConnectionFactory factory = new ConnectionFactory();
    try {
      factory.setUri(uri);
      try (Connection connection = factory.newConnection()) {
        // The side queues are those of calls with the default timeout.
        for (String suffix : List.of("", ".podrpc-wait", ".podrpc-wait.4s")) {
          connection.createChannel().queueDelete(queue + suffix);
        }
      }
    } catch (GeneralSecurityException | URISyntaxException | IOException | TimeoutException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void call() {
    Contender.check(client.echoIdempotent(NOTE).id().equals(NOTE.id()));
  }

  void callOnce() {
    Contender.check(client.echo(NOTE).id().equals(NOTE.id()));
  }

  CompletableFuture<?> callLater() {
    return client.echoLater(NOTE).thenAccept(note -> Contender.check(note.id().equals(NOTE.id())));
  }

  /** Calls a pod that does not exist. */
  void callDeadPod(String hostId) {
    try {
      client.echoOn(hostId, NOTE);
      Contender.check(false);
    } catch (TargetUnavailableException expected) {
      Contender.check(expected.target().endsWith(hostId));
    }
  }

  @Override
  public void close() {
    caller.close();
    pod.close();
  }
}
