package dev.podrpc;

import dev.podrpc.internal.breaker.Phase;
import dev.podrpc.internal.client.Client;
import dev.podrpc.internal.contract.Glob;
import dev.podrpc.internal.server.Server;
import dev.podrpc.internal.server.Servers;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.Subscription;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A runtime's state at one moment. It is immutable. */
public final class RpcHealth {
  private final boolean live;
  private final List<String> problems = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Map<String, Boolean> connections = new LinkedHashMap<>();
  private final Map<String, Boolean> consumers = new LinkedHashMap<>();
  private final Map<String, Boolean> checks;
  private final Map<String, BreakerState> breakers = new LinkedHashMap<>();

  RpcHealth(
      boolean live,
      Client client,
      Servers servers,
      Map<String, Phase> phases,
      List<Glob> critical) {
    this.live = live;
    checks = servers.checks().results();
    warnings.addAll(servers.warnings());
    addConnection("calls", client.connectionProblem());
    warnings.addAll(client.warnings());
    for (Server server : servers.open()) {
      warnings.addAll(server.warnings());
      Subscription connection = server.subscription();
      addConnection(connection.label(), connection.connectionProblem());
      if (server.isDraining()) {
        problems.add(connection.label() + ": drained");
      }
      for (Server.Status status : server.statuses()) {
        consumers.put(status.queue(), status.consuming());
        if (status.problem() != null) {
          problems.add(status.problem().text());
        }
      }
    }
    checks.forEach(
        (name, passes) -> {
          if (!passes) {
            problems.add("the health check \"" + name + "\" fails");
          }
        });
    phases.forEach(
        (target, phase) -> {
          breakers.put(target, BreakerState.of(phase));
          if (phase == Phase.OPEN && critical.stream().anyMatch(glob -> glob.matches(target))) {
            problems.add("the breaker of the critical target " + target + " is open");
          }
        });
  }

  /** For a liveness probe: true until the runtime is closed, since it recovers from all else. */
  public boolean live() {
    return live;
  }

  /** For a readiness probe: true when the runtime is live and has no {@link #problems}. */
  public boolean ready() {
    return live && problems.isEmpty();
  }

  /**
   * Why the runtime is not ready: a connection that is down or blocked, a queue that cannot be
   * served or whose handlers are all stuck, a drained server, a failing check, or an open breaker
   * on a critical target.
   */
  public List<String> problems() {
    return Collections.unmodifiableList(problems);
  }

  /**
   * What has gone wrong without making the runtime unready, such as a message in the last minute
   * that could not be read, or a feature that the broker's permissions do not allow.
   */
  public List<String> warnings() {
    return Collections.unmodifiableList(warnings);
  }

  /** Whether each connection can be used: the one for calls, and one for each server. */
  public Map<String, Boolean> connections() {
    return Collections.unmodifiableMap(connections);
  }

  /** Whether each served queue is being consumed. */
  public Map<String, Boolean> consumers() {
    return Collections.unmodifiableMap(consumers);
  }

  /** Whether each health check passed when it last ran. */
  public Map<String, Boolean> checks() {
    return Collections.unmodifiableMap(checks);
  }

  /** The state of each target's breaker. */
  public Map<String, BreakerState> breakers() {
    return Collections.unmodifiableMap(breakers);
  }

  @Override
  public String toString() {
    String state = ready() ? "ready" : "not ready: " + String.join("; ", problems);
    return warnings.isEmpty() ? state : state + " (warnings: " + String.join("; ", warnings) + ")";
  }

  private void addConnection(String name, @Nullable BrokerProblem problem) {
    connections.put(name, problem == null);
    if (problem != null) {
      problems.add(name + ": " + problem.text());
    }
  }

  /** The watching of a target's health. See {@link RpcRuntime#watchHealth}. */
  public interface Watch extends AutoCloseable {
    /** Stops watching, and releases the target if this watch holds it open. */
    @Override
    void close();
  }
}
