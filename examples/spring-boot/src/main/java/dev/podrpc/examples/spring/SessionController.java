package dev.podrpc.examples.spring;

import dev.podrpc.RpcStatusException;
import dev.podrpc.examples.spring.SessionsV1.Session;
import java.util.UUID;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class SessionController {
  // snippet:caller
  private final SessionsV1Client sessions;

  SessionController(SessionsV1Client sessions) {
    this.sessions = sessions;
  }

  @PostMapping("/sessions")
  Session start() {
    return sessions.start(); // Any pod takes it.
  }

  @DeleteMapping("/sessions/{hostId}/{id}")
  Session stop(@PathVariable String hostId, @PathVariable UUID id) {
    return sessions.stop(hostId, id); // Only that pod takes it.
  }

  // end:caller

  @ExceptionHandler
  ResponseEntity<String> refused(RpcStatusException e) {
    return ResponseEntity.status(e.statusCode()).body(e.reason());
  }
}
