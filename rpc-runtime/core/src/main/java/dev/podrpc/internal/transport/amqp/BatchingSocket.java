package dev.podrpc.internal.transport.amqp;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.security.NoSuchAlgorithmException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * The socket under a connection. It can do two things that a plain socket cannot. It can hold
 * flushes back, so that a batch of messages takes one system call. And it can be closed while a
 * write is stuck. An {@link SSLSocket} would wait for that write, so this closes the TCP socket
 * beneath it.
 */
final class BatchingSocket extends Socket {
  private static final int BUFFER_BYTES = 64 * 1024;

  private final Socket tcp = new Socket();
  private final BrokerAddress node;
  private final @Nullable Supplier<SSLContext> tls;
  private final UnaryOperator<InputStream> filter;
  private Socket top = tcp;
  private OutputStream out = OutputStream.nullOutputStream();
  private volatile boolean paused;

  BatchingSocket(
      BrokerAddress node, @Nullable Supplier<SSLContext> tls, UnaryOperator<InputStream> filter) {
    this.filter = filter;
    this.node = node;
    this.tls = tls;
  }

  void pauseFlushes() {
    paused = true;
  }

  void flush() throws IOException {
    paused = false;
    out.flush();
  }

  /** A factory that gives this one socket. */
  SocketFactory asFactory() {
    return new SocketFactory() {
      @Override
      public Socket createSocket() {
        return BatchingSocket.this;
      }

      @Override
      public Socket createSocket(String host, int port) throws IOException {
        return createSocket(InetAddress.getByName(host), port);
      }

      @Override
      public Socket createSocket(String host, int port, InetAddress local, int localPort)
          throws IOException {
        return createSocket(host, port);
      }

      @Override
      public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
          throws IOException {
        return createSocket(host, port);
      }

      @Override
      public Socket createSocket(InetAddress host, int port) throws IOException {
        throw new SocketException("the AMQP client connects its sockets itself");
      }
    };
  }

  @Override
  public void connect(SocketAddress address, int timeoutMillis) throws IOException {
    tcp.setTcpNoDelay(true);
    tcp.connect(address, timeoutMillis);
    if (node.tls()) {
      tcp.setSoTimeout(timeoutMillis);
      top = handshake();
    }
    out =
        new BufferedOutputStream(top.getOutputStream(), BUFFER_BYTES) {
          @Override
          @SuppressWarnings("UnsynchronizedOverridesSynchronized") // What it calls is synchronized.
          public void flush() throws IOException {
            if (!paused) {
              super.flush();
            }
          }
        };
  }

  private Socket handshake() throws IOException {
    SSLContext context;
    try {
      context =
          tls != null
              ? requireNonNull(tls.get(), "the supplier's SSLContext")
              : SSLContext.getDefault();
    } catch (NoSuchAlgorithmException e) {
      throw new SSLException("the JVM has no default TLS context", e);
    }
    SSLSocket secured =
        (SSLSocket) context.getSocketFactory().createSocket(tcp, node.host(), node.port(), true);
    SSLParameters parameters = secured.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secured.setSSLParameters(parameters);
    secured.startHandshake();
    return secured;
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return filter.apply(new BufferedInputStream(top.getInputStream(), BUFFER_BYTES));
  }

  @Override
  public OutputStream getOutputStream() {
    return out;
  }

  @Override
  public synchronized void setSoTimeout(int millis) throws SocketException {
    top.setSoTimeout(millis);
  }

  @Override
  public synchronized int getSoTimeout() throws SocketException {
    return top.getSoTimeout();
  }

  /** The client asks for a linger just before it closes, which would make closing wait. */
  @Override
  public void setSoLinger(boolean on, int seconds) {}

  @Override
  public InetAddress getInetAddress() {
    return tcp.getInetAddress();
  }

  @Override
  public int getPort() {
    return tcp.getPort();
  }

  @Override
  public InetAddress getLocalAddress() {
    return tcp.getLocalAddress();
  }

  @Override
  public int getLocalPort() {
    return tcp.getLocalPort();
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must never wait.
  public void close() {
    try {
      tcp.close();
    } catch (IOException e) {
      // The descriptor is released even so.
    }
  }
}
