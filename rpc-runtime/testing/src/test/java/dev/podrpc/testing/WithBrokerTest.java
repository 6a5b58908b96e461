package dev.podrpc.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

@WithBroker
class WithBrokerTest {
  private static final Set<Integer> PORTS = ConcurrentHashMap.newKeySet();

  private TestBroker ofSetUp;

  @BeforeEach
  void setUp(TestBroker broker) {
    ofSetUp = broker;
  }

  @RepeatedTest(2)
  void testsShareOneBrokerAndSeeNoneOfEachOthersMessages(TestBroker broker) throws Exception {
    Channel channel = connect(broker, broker.uri()).createChannel();

    assertThat(channel.queueDeclare("q", true, false, false, null).getMessageCount()).isZero();
    channel.basicPublish("", "q", null, new byte[1]);
    await().until(() -> channel.messageCount("q") == 1);

    PORTS.add(URI.create(broker.uri()).getPort());
    assertThat(PORTS).hasSize(1);
    assertThat(broker).isSameAs(ofSetUp);
  }

  @Test
  void aCutLinkDropsConnectionsUntilItIsRestored(TestBroker broker) throws Exception {
    BrokerLink link = broker.link();
    Connection first = connect(broker, link.uri());

    link.cut();
    await().until(() -> !first.isOpen());
    assertThatThrownBy(() -> connect(broker, link.uri()))
        .isInstanceOfAny(IOException.class, TimeoutException.class);
    link.restore();

    assertThat(connect(broker, link.uri()).isOpen()).isTrue();
  }

  private static Connection connect(TestBroker broker, String uri) throws Exception {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setUri(uri);
    factory.setAutomaticRecoveryEnabled(false);
    factory.setHandshakeTimeout(4000);
    Connection connection = factory.newConnection();
    broker.<AutoCloseable>closeAfter(connection::abort);
    return connection;
  }
}
