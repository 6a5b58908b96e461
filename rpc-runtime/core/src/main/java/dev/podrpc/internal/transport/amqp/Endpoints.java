package dev.podrpc.internal.transport.amqp;

import dev.podrpc.internal.transport.BrokerProblem;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where to connect next. It goes round the brokers' URIs, and round all the IP addresses of
 * each host name, which it resolves again every time. Only the reconnect loop's thread uses it.
 */
final class Endpoints {
  /** One place to connect to. {@code ip} is null if the host name did not resolve. */
  record Endpoint(BrokerAddress address, @Nullable InetAddress ip) {
    @Override
    public String toString() {
      return ip == null || address.host().contains(ip.getHostAddress())
          ? address.toString()
          : address + " (" + ip.getHostAddress() + ")";
    }
  }

  private final List<BrokerAddress> addresses;
  private final Queue<Endpoint> resolved = new ArrayDeque<>();
  private int next;
  private long round;
  private @Nullable BrokerProblem refusal;
  private long refusalRound;

  Endpoints(List<BrokerAddress> addresses) {
    this.addresses = addresses;
  }

  Endpoint next() {
    if (resolved.isEmpty()) {
      round += next == 0 ? 1 : 0;
      BrokerAddress address = addresses.get(next);
      next = (next + 1) % addresses.size();
      try {
        for (InetAddress ip : InetAddress.getAllByName(address.host())) {
          resolved.add(new Endpoint(address, ip));
        }
      } catch (UnknownHostException e) {
        resolved.add(new Endpoint(address, null));
      }
    }
    return resolved.remove();
  }

  /** Whether every endpoint has been tried since the round began. */
  boolean isRoundOver() {
    return resolved.isEmpty() && next == 0;
  }

  /**
   * Returns the problem to report after a connection has ended. A node that refused the login says
   * more than another node that is down, so a refusal stands until its node is tried again.
   */
  BrokerProblem explain(BrokerProblem latest, boolean wasOpen) {
    if (latest.refused()) {
      refusal = latest;
      refusalRound = round;
    } else if (wasOpen || (isRoundOver() && refusalRound < round)) {
      refusal = null;
    }
    return refusal != null ? refusal : latest;
  }
}
