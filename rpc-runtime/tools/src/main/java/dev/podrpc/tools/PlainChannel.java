package dev.podrpc.tools;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.transport.amqp.BrokerAddress;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;

/**
 * An AMQP channel for the commands that read messages as they are, which no runtime does. It does
 * not reconnect, so a command fails rather than go on after a gap.
 */
final class PlainChannel {
  interface Work {
    void run(Channel channel) throws IOException, TimeoutException, InterruptedException;
  }

  interface Lookup<T> {
    T find() throws IOException;
  }

  private PlainChannel() {}

  /** When the work ends, the broker takes back each message that was not acknowledged. */
  static void use(BrokerOptions broker, Work work) {
    BrokerAddress address = BrokerAddress.parse(broker.uri());
    int timeoutMillis = (int) broker.timeout().toMillis();
    try {
      Connection connection = factory(address, timeoutMillis).newConnection(BrokerOptions.NAME);
      try {
        work.run(connection.createChannel());
      } finally {
        connection.abort(timeoutMillis);
      }
    } catch (TimeoutException e) {
      throw new IllegalStateException(address + " did not answer within --timeout", e);
    } catch (IOException | ShutdownSignalException | NoSuchAlgorithmException e) {
      throw new IllegalStateException(address + ": " + BrokerErrors.describe(e).text(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }

  /** Runs a passive declaration, and says in plain words if the broker has no such thing. */
  static <T> T existing(String what, Lookup<T> lookup) throws IOException {
    try {
      return lookup.find();
    } catch (IOException e) {
      if (e.getCause() instanceof ShutdownSignalException signal
          && signal.getReason() instanceof AMQP.Channel.Close close
          && close.getReplyCode() == AMQP.NOT_FOUND
          && !BrokerErrors.isQueueDown(BrokerErrors.describe(e))) {
        throw new IllegalStateException(what + " does not exist", e);
      }
      throw e;
    }
  }

  private static ConnectionFactory factory(BrokerAddress address, int timeoutMillis)
      throws NoSuchAlgorithmException {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost(address.host());
    factory.setPort(address.port());
    factory.setUsername(address.user());
    factory.setPassword(address.password());
    factory.setVirtualHost(address.virtualHost());
    if (address.tls()) {
      factory.useSslProtocol(SSLContext.getDefault());
      factory.enableHostnameVerification();
    }
    factory.setAutomaticRecoveryEnabled(false);
    factory.setRequestedHeartbeat(5);
    factory.setConnectionTimeout(timeoutMillis);
    factory.setHandshakeTimeout(timeoutMillis);
    factory.setChannelRpcTimeout(timeoutMillis);
    factory.setMaxInboundMessageBodySize(Integer.MAX_VALUE); // The broker has its own limit.
    return factory;
  }
}
