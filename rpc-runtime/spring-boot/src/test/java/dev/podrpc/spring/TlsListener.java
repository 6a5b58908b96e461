package dev.podrpc.spring;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;

/** A loopback port in front of a broker, which takes only TLS with a client certificate. */
final class TlsListener implements AutoCloseable {
  private final SSLServerSocket listener;
  private final URI broker;

  TlsListener(SSLContext keys, URI broker) throws IOException {
    this.broker = broker;
    listener =
        (SSLServerSocket)
            keys.getServerSocketFactory()
                .createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    listener.setNeedClientAuth(true);
    inBackground(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(broker.getHost(), broker.getPort());
        inBackground(() -> copy(client, server));
        inBackground(() -> copy(server, client));
      }
    } catch (IOException closed) {
      // The test has ended.
    }
  }

  private static void copy(Socket from, Socket to) {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException closed) {
      // Either side has gone, and now both have.
    }
  }

  private static void inBackground(Runnable task) {
    Thread thread = new Thread(task, "tls-listener");
    thread.setDaemon(true);
    thread.start();
  }
}
