package dev.podrpc.testing;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * A TCP proxy on loopback, between a runtime and its broker. Give {@link #uri} to the runtime that
 * plays a pod, and {@link #cut} the link to kill that pod as the broker sees it. It is thread-safe.
 */
public final class BrokerLink implements AutoCloseable {
  private enum Mode {
    OPEN,
    CUT,
    STALLED
  }

  private final URI broker;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private Mode mode = Mode.OPEN;
  private volatile long bytesPerSecond = Long.MAX_VALUE;

  private BrokerLink(URI broker) throws IOException {
    this.broker = broker;
    listener = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
  }

  /**
   * Opens a link to the broker of an {@code amqp://} URI.
   *
   * @throws IllegalArgumentException if the URI's login, host or port cannot be read
   */
  public static BrokerLink to(String brokerUri) {
    try {
      BrokerLink link = new BrokerLink(new URI(brokerUri).parseServerAuthority());
      inBackground(link::accept);
      return link;
    } catch (URISyntaxException withThePassword) {
      throw new IllegalArgumentException(
          "the broker's URI is not of the form amqp://user:password@host:port/vhost;"
              + " percent-encode any special character in the user or the password");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The broker's URI, by way of this link. */
  public String uri() {
    String user = broker.getRawUserInfo() == null ? "" : broker.getRawUserInfo() + "@";
    return broker.getScheme()
        + "://"
        + user
        + "127.0.0.1:"
        + listener.getLocalPort()
        + broker.getRawPath();
  }

  /** Drops every connection with no goodbye, as a killed process does, and takes no new one. */
  public synchronized void cut() {
    enter(Mode.CUT);
    sockets.forEach(this::drop);
  }

  /** Passes no more bytes, and closes nothing, as a partition does. */
  public void stall() {
    enter(Mode.STALLED);
  }

  /**
   * Slows each connection down to this rate, in each direction, as a congested network does.
   *
   * @throws IllegalArgumentException if the rate is not positive
   */
  public void throttle(long bytesPerSecond) {
    if (bytesPerSecond < 1) {
      throw new IllegalArgumentException(
          "bytesPerSecond must be at least 1, not " + bytesPerSecond);
    }
    this.bytesPerSecond = bytesPerSecond;
  }

  /** Passes bytes at full speed, and takes connections again. */
  public void restore() {
    bytesPerSecond = Long.MAX_VALUE;
    enter(Mode.OPEN);
  }

  @Override
  public void close() {
    cut();
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized void enter(Mode next) {
    mode = next;
    notifyAll();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        join(listener.accept(), new Socket());
      } catch (IOException e) {
        // The link was closed, or one client was turned away.
      }
    }
  }

  private void join(Socket client, Socket server) throws IOException {
    try {
      server.connect(
          new InetSocketAddress(broker.getHost(), broker.getPort() < 0 ? 5672 : broker.getPort()),
          3000);
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      admit(client, server);
    } catch (IOException e) {
      drop(client);
      drop(server);
      throw e;
    }
    inBackground(() -> pump(client, server));
    inBackground(() -> pump(server, client));
  }

  private synchronized void admit(Socket client, Socket server) throws IOException {
    if (mode == Mode.CUT) {
      throw new SocketException("the link is cut");
    }
    sockets.add(client);
    sockets.add(server);
  }

  private void pump(Socket from, Socket to) {
    byte[] buffer = new byte[64 * 1024];
    try {
      for (int length; (length = from.getInputStream().read(buffer, 0, chunkOf(buffer))) >= 0; ) {
        LockSupport.parkNanos(SECONDS.toNanos(length) / bytesPerSecond);
        awaitFlow();
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException e) {
      // One end has gone, which the other must see as well.
    }
    awaitFlow();
    drop(from);
    drop(to);
  }

  /** A slow link passes small pieces often, and not large ones rarely. */
  private int chunkOf(byte[] buffer) {
    return (int) Math.min(buffer.length, bytesPerSecond / 50 + 1);
  }

  private synchronized void awaitFlow() {
    try {
      while (mode == Mode.STALLED) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void drop(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      // The descriptor is released even so.
    }
  }

  private static void inBackground(Runnable task) {
    Thread thread = new Thread(task, "broker-link");
    thread.setDaemon(true);
    thread.start();
  }
}
