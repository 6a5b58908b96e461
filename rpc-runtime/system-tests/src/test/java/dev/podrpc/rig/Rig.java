package dev.podrpc.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.Internals;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.generated.Binding;
import dev.podrpc.testing.BrokerLink;
import dev.podrpc.testing.EmbeddedBroker;
import dev.podrpc.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One test's broker and runtimes, for {@code @RegisterExtension}. The broker is the RabbitMQ that
 * the property {@code podrpc.broker.uri} names, or else the embedded one. When the test ends, it
 * checks that the runtimes hold nothing.
 */
public final class Rig implements AfterEachCallback, AutoCloseable {
  /** Which of the JVMs that run the tests this is, counting from 1. */
  static final int FORK = Integer.parseInt(System.getProperty("podrpc.fork", "1"));

  private static final String NAMED =
      System.getProperty("podrpc.broker.uri", "").replace("{fork}", String.valueOf(FORK));

  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private final Set<String> durableQueues = ConcurrentHashMap.newKeySet();
  private final Supplier<String> source;
  private String uri;

  public Rig() {
    source = () -> NAMED.isEmpty() ? own(Embedded.BROKER.isolate()).uri() : NAMED;
  }

  /** A rig on a broker of the test's own. */
  public Rig(Supplier<String> uri) {
    source = uri;
  }

  public static boolean isRabbitMq() {
    return !NAMED.isEmpty();
  }

  /** The top of the checkout. */
  public static Path root() {
    return Path.of(System.getProperty("podrpc.root"));
  }

  public synchronized String uri() {
    if (uri == null) {
      uri = source.get();
    }
    return uri;
  }

  public RpcRuntime runtime(String serviceName) {
    return runtime(serviceName, builder -> builder);
  }

  public RpcRuntime runtime(String serviceName, UnaryOperator<RpcRuntime.Builder> options) {
    return own(
        options
            .apply(RpcRuntime.builder(serviceName).uri(uri()).closeTimeout(Duration.ofSeconds(2)))
            .build());
  }

  /** Serves, and has the shared queues deleted when the test ends. */
  public RpcServer serve(RpcRuntime runtime, Binding... bindings) {
    RpcServer server = runtime.serve(bindings);
    durableQueues.addAll(runtime.health().consumers().keySet());
    return server;
  }

  /** Has these queues deleted when the test ends. */
  public void deleteLater(Collection<String> queues) {
    durableQueues.addAll(queues);
  }

  /** Has the queues of a durable subscription deleted when the test ends. */
  public void deleteSubscriptionLater(String queue) {
    deleteLater(List.of(queue, queue + ".failed", "podrpc.delay.v2.due." + queue));
  }

  /** A bare AMQP connection, to play a peer that is not podrpc. */
  public Peer peer() {
    return own(new Peer(uri(), durableQueues::add));
  }

  public BrokerLink link() {
    return own(BrokerLink.to(uri()));
  }

  /** Returns {@code resource}, and closes it when the test ends, latest first. */
  public synchronized <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    close();
  }

  @Override
  public void close() {
    boolean outlivesTest = owned.stream().noneMatch(TestBroker.class::isInstance);
    List<RpcRuntime> runtimes =
        owned.stream().filter(RpcRuntime.class::isInstance).map(RpcRuntime.class::cast).toList();
    runtimes.forEach(runtime -> durableQueues.addAll(Internals.queuesInUse(runtime)));
    try {
      while (!owned.isEmpty()) {
        owned.pop().close();
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    if (outlivesTest && !durableQueues.isEmpty()) {
      try (Peer cleaner = new Peer(uri(), queue -> {})) {
        durableQueues.forEach(cleaner::tryDelete);
      }
    }
    durableQueues.clear();
    uri = null;
    runtimes.forEach(Rig::checkHoldsNothing);
  }

  /**
   * Closing ends each call in the ordinary way and resets no count, so an earlier leak still shows.
   */
  private static void checkHoldsNothing(RpcRuntime runtime) {
    if (!Internals.held(runtime).isEmpty()) {
      await()
          .pollInterval(Duration.ofMillis(10))
          .untilAsserted(
              () ->
                  assertThat(Internals.held(runtime)).as("what %s still holds", runtime).isEmpty());
    }
  }

  /** Started by the first test that needs it, and ended with the JVM. */
  private static final class Embedded {
    static final EmbeddedBroker BROKER = EmbeddedBroker.start();
  }
}
