package dev.podrpc.examples.spring.sessions;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcSessions;
import dev.podrpc.RpcStatusException;
import dev.podrpc.examples.spring.contracts.SessionsV1;
import dev.podrpc.spring.AcceptWhile;
import dev.podrpc.spring.OnKeyLost;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.SubmissionPublisher;
import org.springframework.stereotype.Service;

// snippet:service
@Service
class SessionService implements SessionsV1 {
  record Open(String title, String tenant, SubmissionPublisher<String> events) {}

  private final Map<UUID, Open> open = new HashMap<>();
  private final RpcSessions keys;

  SessionService(RpcSessions keys) {
    this.keys = keys;
  }

  // snippet:start
  @AcceptWhile("SessionsV1.open")
  synchronized boolean hasRoom() {
    return open.size() < 1000;
  }

  @Override
  public synchronized Session open(UUID id, String title) {
    open.putIfAbsent(id, new Open(title, tenant(), new SubmissionPublisher<>(Runnable::run, 256)));
    return new Session(id, find(id).title());
  }

  // end:start

  // snippet:end
  @Override
  public synchronized void stop(UUID id) {
    find(id).events().close();
    open.remove(id);
    keys.release(id);
  }

  @OnKeyLost
  void lost(String key) {
    forget(UUID.fromString(key));
  }

  // end:end
  // end:service

  @Override
  public synchronized void say(UUID id, String text) {
    find(id).events().submit(text);
  }

  // snippet:watch
  /** A watcher that falls far behind gets an error, so that it cannot hold the session up. */
  @Override
  public synchronized Flow.Publisher<String> watch(UUID id) {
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

  synchronized Map<UUID, Open> openSessions() {
    return Map.copyOf(open);
  }

  /** Ends the session's streams here. Returns false if it has stopped already. */
  synchronized boolean forget(UUID id) {
    Open session = open.remove(id);
    if (session != null) {
      session.events().close();
    }
    return session != null;
  }

  private static String tenant() {
    return RpcContext.current().header("tenant").orElse("");
  }

  private Open find(UUID id) {
    Open session = open.get(id);
    if (session == null || !session.tenant().equals(tenant())) {
      throw new RpcStatusException(404, "SESSION_NOT_FOUND", "This pod has no such session.");
    }
    return session;
  }
}
