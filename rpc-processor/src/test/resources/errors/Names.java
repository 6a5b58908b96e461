package errors;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

@RpcService(queue = "q")
interface Names {
  @PerPod void ping(@HostId String host);
  // ^ [podrpc:name-clash] Names.ping() clashes with the client's own ping(java.lang.String). Rename it.
  @PerPod @Rpc("GET /a") void ping(@HostId UUID host, int harmless);
  void after(java.time.Duration delay);
  // ^ [podrpc:name-clash] Names.after() clashes with the client's own after(java.time.Duration). Rename it.
  default Names withTimeout(java.time.Duration timeout) { return this; }
  // ^ [podrpc:name-clash] Names.withTimeout() clashes with the client's own withTimeout(java.time.Duration). Rename it.
  @Rpc("GET /name") String toString();
  // ^ [podrpc:name-clash] Names.toString() clashes with Object.toString(). Rename it.
  int clone();
  // ^ [podrpc:name-clash] Names.clone() clashes with Object.clone(). Rename it.

  class Neighbour {}
  // ^ [podrpc:name-clash] Neighbour clashes with errors.Neighbour, which the contract also uses. Rename it.
  errors.Neighbour neighbour();
}

record Neighbour() {}
