package dev.podrpc.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;

/** One test's share of an {@link EmbeddedBroker}: a virtual host of its own. It is thread-safe. */
public final class TestBroker implements AutoCloseable {
  private final String uri;
  private final Runnable delete;
  private final List<AutoCloseable> owned = new CopyOnWriteArrayList<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  TestBroker(String uri, Runnable delete) {
    this.uri = uri;
    this.delete = delete;
  }

  /** What to give a runtime's builder. */
  public String uri() {
    return uri;
  }

  /** A way to this broker that the test can cut or stall. It is closed when the test ends. */
  public BrokerLink link() {
    return closeAfter(BrokerLink.to(uri));
  }

  /** Returns {@code resource}, a runtime say, and closes it when the test ends, latest first. */
  public <T extends AutoCloseable> T closeAfter(T resource) {
    owned.add(0, resource);
    return resource;
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    List<Exception> failures = new ArrayList<>();
    for (AutoCloseable resource : owned) {
      try {
        resource.close();
      } catch (Exception e) {
        failures.add(e);
      }
    }
    delete.run();
    if (!failures.isEmpty()) {
      IllegalStateException failure = new IllegalStateException("a test's resource did not close");
      failures.forEach(failure::addSuppressed);
      throw failure;
    }
  }
}
