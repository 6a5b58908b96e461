package dev.podrpc.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;

/** Passes one connection on to the broker, and keeps all that its client sends. */
public final class WireTap implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
  private final URI broker;

  public WireTap(String brokerUri) throws IOException {
    broker = URI.create(brokerUri);
    inBackground(this::passOn);
  }

  /** The broker's URI, by way of this tap. */
  public String uri() {
    return broker.toString().replaceFirst(":" + broker.getPort(), ":" + listener.getLocalPort());
  }

  /** How often the client has sent AMQP's {@code queue.declare}, passive or not, for a queue. */
  public long declarationsOf(String queue) {
    // Class 50, method 10, a reserved short, and the name behind its length.
    String command = new String(new char[] {0, 50, 0, 10, 0, 0, (char) queue.length()}) + queue;
    return Pattern.compile(command, Pattern.LITERAL)
        .matcher(sent.toString(ISO_8859_1))
        .results()
        .count();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private int passOn() throws IOException {
    try (Socket client = listener.accept();
        Socket server = new Socket(broker.getHost(), broker.getPort())) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      inBackground(() -> server.getInputStream().transferTo(client.getOutputStream()));
      byte[] buffer = new byte[8192];
      for (int count; (count = client.getInputStream().read(buffer)) >= 0; ) {
        sent.write(buffer, 0, count);
        server.getOutputStream().write(buffer, 0, count);
      }
      return sent.size();
    }
  }

  private static void inBackground(Callable<?> task) {
    Thread thread = new Thread(new FutureTask<>(task), "wire-tap");
    thread.setDaemon(true);
    thread.start();
  }
}
