package dev.podrpc.examples.spring.sessions;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.examples.spring.contracts.SessionsV1;
import dev.podrpc.spring.DrainCondition;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.SubmissionPublisher;
import org.springframework.stereotype.Service;

// snippet:service
@Service
class SessionService implements SessionsV1, DrainCondition {
  private record Open(String title, String tenant, SubmissionPublisher<String> events) {}

  private final Map<UUID, Open> open = new HashMap<>();
  private final String ownHostId;

  SessionService(RpcRuntime runtime) {
    ownHostId = runtime.hostId();
  }

  @Override
  public synchronized Session start(String title) {
    if (open.size() >= 1000) {
      throw new RpcStatusException(429, "OVERLOADED", "This pod has no room for a session.");
    }
    UUID id = UUID.randomUUID();
    open.put(id, new Open(title, tenant(), new SubmissionPublisher<>(Runnable::run, 256)));
    return new Session(id, ownHostId, tenant());
  }

  @Override
  public synchronized boolean isDrained() {
    return open.isEmpty();
  }

  private static String tenant() {
    return RpcContext.current().header("tenant").orElse("");
  }

  // end:service

  @Override
  public synchronized void say(String hostId, UUID id, String text) {
    find(id).events().submit(text);
  }

  // snippet:watch
  /** A watcher that falls far behind gets an error, so that it cannot hold the session up. */
  @Override
  public synchronized Flow.Publisher<String> watch(String hostId, UUID id) {
    Open session = find(id);
    return watcher -> {
      SubmissionPublisher<String> own = new SubmissionPublisher<>(Runnable::run, 256);
      own.subscribe(watcher);
      synchronized (this) {
        own.submit(session.title());
        Future<?> unused =
            session
                .events()
                .consume(
                    text -> {
                      if (own.offer(text, null) < 0) {
                        own.closeExceptionally(
                            new RpcStatusException(429, "TOO_SLOW", "The watcher fell behind."));
                      }
                    })
                .whenComplete((ended, failure) -> own.close());
      }
    };
  }

  // end:watch

  @Override
  public synchronized void stop(String hostId, UUID id) {
    find(id).events().close();
    open.remove(id);
  }

  private Open find(UUID id) {
    Open session = open.get(id);
    if (session == null || !session.tenant().equals(tenant())) {
      throw new RpcStatusException(404, "SESSION_NOT_FOUND", "This pod has no such session.");
    }
    return session;
  }
}
