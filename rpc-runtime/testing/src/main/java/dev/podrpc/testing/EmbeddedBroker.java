package dev.podrpc.testing;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.server.SystemLauncher;
import org.apache.qpid.server.SystemLauncherListener;
import org.apache.qpid.server.model.Broker;
import org.apache.qpid.server.model.BrokerImpl;
import org.apache.qpid.server.model.Port;
import org.apache.qpid.server.model.SystemConfig;
import org.apache.qpid.server.model.VirtualHostNode;

/**
 * Qpid Broker-J in this JVM, on a free loopback port, with its messages in memory. It does all that
 * podrpc needs but for delayed requests and quorum queues. In JUnit, use {@link WithBroker}.
 */
public final class EmbeddedBroker implements AutoCloseable {
  private final SystemLauncher launcher;
  private final Broker<?> broker;
  private final int port;
  private final LeaseExpiry leases;

  private EmbeddedBroker(SystemLauncher launcher, Broker<?> broker) {
    this.launcher = launcher;
    this.broker = broker;
    this.port = ((Port<?>) broker.getChildByName(Port.class, "amqp")).getBoundPort();
    leases = new LeaseExpiry(broker);
  }

  /** Starts a broker, which takes a few seconds. */
  public static EmbeddedBroker start() {
    CompletableFuture<SystemConfig<?>> resolved = new CompletableFuture<>();
    SystemLauncher launcher =
        new SystemLauncher(
            new SystemLauncherListener.DefaultSystemLauncherListener() {
              @Override
              public void onContainerResolve(SystemConfig<?> config) {
                resolved.complete(config);
              }

              @Override
              public void errorOnStartup(RuntimeException cause) {
                throw cause;
              }
            });
    try {
      launcher.startup(
          Map.of(
              "type",
              "Memory",
              "initialConfigurationLocation",
              requireNonNull(EmbeddedBroker.class.getResource("broker.json")).toExternalForm(),
              "startupLoggedToSystemOut",
              false,
              "context",
              Map.of(
                  "qpid.work_dir",
                  System.getProperty("java.io.tmpdir"),
                  // An event that waits for its retry is held in its queue, which is checked this
                  // often.
                  "queue.holdOnPublishEnabled",
                  "true",
                  "virtualhost.housekeepingCheckPeriod",
                  "100",
                  "virtualhost.connectionThreadPool.size",
                  "4",
                  "virtualhost.connectionThreadPool.numberOfSelectors",
                  "1")));
    } catch (Exception e) {
      throw new IllegalStateException("the embedded broker did not start", e);
    }
    Broker<?> broker = (Broker<?>) resolved.join().getContainer();
    removeShutdownHook(broker);
    return new EmbeddedBroker(launcher, broker);
  }

  /**
   * Applications drain their pods in shutdown hooks, and need the broker for that. Qpid's own hook
   * would stop it at the same time. It has nothing to save, and no setting turns the hook off.
   */
  private static void removeShutdownHook(Broker<?> broker) {
    try {
      Field hook = BrokerImpl.class.getDeclaredField("_shutdownHook");
      hook.setAccessible(true);
      Runtime.getRuntime().removeShutdownHook((Thread) hook.get(broker));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("rpc-testing does not work with this version of Qpid", e);
    }
  }

  /** The URI of its default virtual host. */
  public String uri() {
    return "amqp://guest:guest@127.0.0.1:" + port;
  }

  /** A new virtual host, whose queues no other sees. Closing it deletes them. */
  public TestBroker isolate() {
    String name = "test-" + UUID.randomUUID();
    VirtualHostNode<?> node =
        broker.createChild(
            VirtualHostNode.class,
            Map.of(
                "name",
                name,
                "type",
                "Memory",
                "virtualHostInitialConfiguration",
                "{\"type\": \"Memory\"}"));
    return new TestBroker(uri() + "/" + name, node::delete);
  }

  @Override
  public void close() {
    leases.close();
    launcher.shutdown();
  }
}
