package dev.podrpc.examples.spring.gateway;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcException;
import dev.podrpc.RpcStatusException;
import dev.podrpc.examples.spring.contracts.SessionsV1;
import dev.podrpc.examples.spring.contracts.SessionsV1.Session;
import java.util.UUID;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** A real gateway would take the tenant from its user's login, and not from a header. */
@RestController
class SessionController {
  // snippet:caller
  private final SessionsV1 sessions;

  SessionController(SessionsV1 sessions) {
    this.sessions = sessions;
  }

  @PostMapping("/sessions")
  Session start(@RequestHeader String tenant, @RequestParam String title) {
    return as(tenant).call(() -> sessions.open(UUID.randomUUID(), title)); // Any pod takes it.
  }

  @PostMapping("/sessions/{id}")
  void say(@RequestHeader String tenant, @PathVariable UUID id, @RequestParam String text) {
    as(tenant).run(() -> sessions.say(id, text)); // Only its owner takes it.
  }

  private static RpcContext as(String tenant) {
    return RpcContext.current().withHeader("tenant", tenant);
  }

  // end:caller

  // snippet:watch
  @GetMapping("/sessions/{id}")
  SseEmitter watch(@RequestHeader String tenant, @PathVariable UUID id) {
    return ServerSentEvents.of(as(tenant).call(() -> sessions.watch(id)));
  }

  // end:watch

  @DeleteMapping("/sessions/{id}")
  void stop(@RequestHeader String tenant, @PathVariable UUID id) {
    as(tenant).run(() -> sessions.stop(id));
  }

  // snippet:failed
  @ExceptionHandler
  ResponseEntity<String> failed(RpcException e) {
    return e instanceof RpcStatusException error
        ? ResponseEntity.status(error.statusCode()).body(error.reason())
        : ResponseEntity.status(503).body("UNAVAILABLE");
  }
  // end:failed
}
