package dev.podrpc.examples.spring.sessions;

import dev.podrpc.RpcContext;
import dev.podrpc.examples.spring.contracts.SessionsV1;
import dev.podrpc.examples.spring.contracts.SessionsV1.Session;
import dev.podrpc.examples.spring.sessions.SessionService.Open;
import dev.podrpc.spring.OnDrain;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Gives this pod's sessions to other pods when it shuts down. */
@Component
class HandOver {
  private final SessionService local;
  private final SessionsV1 otherPods;
  private final String token;

  HandOver(SessionService local, SessionsV1 otherPods, @Value("${sessions.token}") String token) {
    this.local = local;
    this.otherPods = otherPods;
    this.token = token;
  }

  // snippet:hand-over
  /** If a call fails, the remaining sessions stay here for the grace period. */
  @OnDrain
  void handOverAll() {
    local.openSessions().forEach((id, session) -> as(session).run(() -> handOver(id, session)));
  }

  private void handOver(UUID id, Open session) {
    Session successor = otherPods.adopt(id, session.title()); // This pod has left that queue.
    if (!local.markMoved(successor)) {
      otherPods.stop(successor.hostId(), id);
    }
  }

  // end:hand-over

  private RpcContext as(Open session) {
    return RpcContext.current()
        .withHeader("authorization", token)
        .withHeader("tenant", session.tenant());
  }
}
