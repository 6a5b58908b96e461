package dev.podrpc.examples.spring.sessions;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.examples.spring.contracts.SessionsV1;
import dev.podrpc.spring.AcceptWhile;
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
  record Open(String title, String tenant, SubmissionPublisher<String> events) {}

  private final Map<UUID, Open> open = new HashMap<>();
  private final Map<UUID, Session> moved = new HashMap<>();
  private final String ownHostId;

  SessionService(RpcRuntime runtime) {
    ownHostId = runtime.hostId();
  }

  // snippet:start
  @AcceptWhile({"SessionsV1.start", "SessionsV1.adopt"})
  synchronized boolean hasRoom() {
    return open.size() < 1000;
  }

  @Override
  public Session start(String title) {
    return adopt(UUID.randomUUID(), title);
  }

  @Override
  public synchronized Session adopt(UUID id, String title) {
    open.putIfAbsent(id, new Open(title, tenant(), new SubmissionPublisher<>(Runnable::run, 256)));
    return new Session(id, ownHostId, tenant());
  }

  // end:start

  @Override
  public synchronized boolean isDrained() {
    return open.isEmpty() && moved.isEmpty();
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

  synchronized Map<UUID, Open> openSessions() {
    return Map.copyOf(open);
  }

  // snippet:moved
  /** Ends the session's streams here. Returns false if it has stopped in the meantime. */
  synchronized boolean markMoved(Session successor) {
    Open session = open.remove(successor.id());
    if (session == null) {
      return false;
    }
    moved.put(successor.id(), successor);
    session.events().close();
    return true;
  }

  /** This pod forgets a session that has moved once its client has the new address. */
  @Override
  public synchronized Session locate(String hostId, UUID id) {
    return hasMoved(id) ? moved.remove(id) : new Session(id, ownHostId, find(id).tenant());
  }

  // end:moved

  private boolean hasMoved(UUID id) {
    Session successor = moved.get(id);
    return successor != null && successor.tenant().equals(tenant());
  }

  private Open find(UUID id) {
    if (hasMoved(id)) {
      throw new RpcStatusException(410, "SESSION_MOVED", "Another pod has this session now.");
    }
    Open session = open.get(id);
    if (session == null || !session.tenant().equals(tenant())) {
      throw new RpcStatusException(404, "SESSION_NOT_FOUND", "This pod has no such session.");
    }
    return session;
  }
}
