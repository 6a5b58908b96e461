package dev.podrpc.examples.spring.sessions;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSessions;
import dev.podrpc.examples.spring.contracts.SessionsV1;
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
  private final RpcRuntime runtime;
  private final RpcSessions keys;
  private final String token;

  HandOver(
      SessionService local,
      SessionsV1 otherPods,
      RpcRuntime runtime,
      @Value("${sessions.token}") String token) {
    this.local = local;
    this.otherPods = otherPods;
    this.runtime = runtime;
    this.keys = runtime.sessions(SessionsV1.class);
    this.token = token;
  }

  // snippet:hand-over
  /** With no other pod, or after a failure, the remaining sessions stay for the grace period. */
  @OnDrain
  void handOverAll() {
    if (runtime.pods(SessionsV1.class).size() > 1) {
      local.openSessions().forEach((id, session) -> as(session).run(() -> handOver(id, session)));
    }
  }

  private void handOver(UUID id, Open session) {
    keys.release(id);
    boolean wasOpen;
    try {
      otherPods.open(id, session.title()); // A draining pod takes no key, so another one does.
    } finally {
      wasOpen = local.forget(id); // Its watchers can now find the new owner.
    }
    if (!wasOpen) {
      otherPods.stop(id); // It was stopped just before the release.
    }
  }

  // end:hand-over

  private RpcContext as(Open session) {
    return RpcContext.current()
        .withHeader("authorization", token)
        .withHeader("tenant", session.tenant());
  }
}
