package dev.podrpc.rig;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Method;
import com.rabbitmq.client.impl.AMQImpl;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;

/**
 * Stands between clients and a broker on loopback, to act as another broker would. It records the
 * AMQP methods that clients send, can change them, and can send a client a method of its own.
 */
public final class MethodProxy implements AutoCloseable {
  private static final int PREFIX_BYTES = 7;

  /** A method as a client sent it. */
  public record Sent(Socket client, int channel, Method method) {
    /** Sends the client a method on the same channel, as if from the broker. */
    public void answer(Method answer) throws IOException {
      write(client, frameOf(channel, answer));
    }
  }

  private interface Pump {
    void run() throws IOException;
  }

  private final URI broker;
  private final ServerSocket listener;
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private final Queue<Sent> sent = new ConcurrentLinkedQueue<>();
  private volatile UnaryOperator<Method> rule = method -> method;

  public MethodProxy(String brokerUri) {
    broker = URI.create(brokerUri);
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    start(this::accept, List.of());
  }

  public String uri() {
    return "amqp://%s@127.0.0.1:%d%s"
        .formatted(broker.getRawUserInfo(), listener.getLocalPort(), broker.getRawPath());
  }

  /** From now on, the broker gets what {@code rule} makes of each method. */
  public void rewrite(UnaryOperator<Method> rule) {
    this.rule = rule;
  }

  public List<Sent> sent() {
    return List.copyOf(sent);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      Socket server = new Socket(broker.getHost(), broker.getPort());
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      List<Socket> both = List.of(client, server);
      sockets.addAll(both);
      start(() -> passRequests(client, server), both);
      start(() -> passAnswers(server, client), both);
    }
  }

  private void passRequests(Socket client, Socket server) throws IOException {
    DataInputStream in = new DataInputStream(client.getInputStream());
    write(server, in.readNBytes(8)); // The protocol's name and version.
    while (true) {
      byte[] frame = readFrame(in);
      if (frame[0] == AMQP.FRAME_METHOD) {
        int channel = ByteBuffer.wrap(frame).getShort(1);
        Method method =
            AMQImpl.readMethodFrom(
                new DataInputStream(new ByteArrayInputStream(frame, PREFIX_BYTES, frame.length)));
        sent.add(new Sent(client, channel, method));
        frame = frameOf(channel, rule.apply(method));
      }
      write(server, frame);
    }
  }

  private static void passAnswers(Socket server, Socket client) throws IOException {
    DataInputStream in = new DataInputStream(server.getInputStream());
    while (true) {
      write(client, readFrame(in));
    }
  }

  private static byte[] readFrame(DataInputStream in) throws IOException {
    byte[] prefix = new byte[PREFIX_BYTES];
    in.readFully(prefix);
    byte[] frame = Arrays.copyOf(prefix, PREFIX_BYTES + ByteBuffer.wrap(prefix).getInt(3) + 1);
    in.readFully(frame, PREFIX_BYTES, frame.length - PREFIX_BYTES);
    return frame;
  }

  private static byte[] frameOf(int channel, Method method) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ((com.rabbitmq.client.impl.Method) method)
        .toFrame(channel)
        .writeTo(new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  private static void write(Socket to, byte[] frame) throws IOException {
    synchronized (to) {
      to.getOutputStream().write(frame);
    }
  }

  private static void start(Pump pump, List<Socket> ends) {
    Thread thread =
        new Thread(
            () -> {
              try {
                pump.run();
              } catch (IOException closed) {
                ends.forEach(MethodProxy::closeQuietly);
              }
            },
            "method-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private static void closeQuietly(Socket socket) {
    try {
      socket.close();
    } catch (IOException e) {
      // The descriptor is released even so.
    }
  }
}
