package dev.podrpc.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageDeliveryMode;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory.ConfirmType;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;
import tools.jackson.databind.json.JsonMapper;

/** Spring AMQP's publisher and subscriber, with confirms, persistence, acks and podrpc's JSON. */
final class SpringEvents implements AutoCloseable {
  private static final JsonMapper JSON = JsonMapper.shared();

  record Envelope(String type, String publisher, String data_type, Note data) {}

  private final String uri;
  private final ConfirmType confirms;

  /** Both the exchange's and the queue's. */
  private final String name;

  private final CachingConnectionFactory publishing;
  private final CachingConnectionFactory subscribing;
  private final ExecutorService confirmThreads = Executors.newCachedThreadPool();
  private final RabbitTemplate template;
  private final DirectMessageListenerContainer container;

  SpringEvents(String uri, ConfirmType confirms, int consumers, Consumer<Note> handler) {
    this.uri = uri;
    this.confirms = confirms;
    name = "bench.spring.event." + confirms;
    publishing = new CachingConnectionFactory(URI.create(uri));
    publishing.setChannelCacheSize(128);
    publishing.setExecutor(
        confirmThreads); // Spring's own pool would keep the JVM alive for a minute.

    publishing.setPublisherConfirmType(confirms);
    template = new RabbitTemplate(publishing);
    template.execute(
        channel -> {
          channel.exchangeDeclare(name, "fanout", true);
          channel.queueDeclare(name, true, false, false, null);
          return channel.queueBind(name, name, "");
        });
    subscribing = new CachingConnectionFactory(URI.create(uri));
    container = new DirectMessageListenerContainer(subscribing);
    container.setQueueNames(name);
    container.setConsumersPerQueue(consumers);
    container.setAcknowledgeMode(AcknowledgeMode.AUTO);
    container.setMessageListener(
        event -> handler.accept(JSON.readValue(event.getBody(), Envelope.class).data()));
    container.afterPropertiesSet();
    container.start();
  }

  /** Returns when the broker has confirmed the event. */
  void publish(Note note) throws Exception {
    MessageProperties properties = new MessageProperties();
    properties.setDeliveryMode(MessageDeliveryMode.PERSISTENT);
    Message event =
        new Message(
            JSON.writeValueAsBytes(new Envelope("noted", "bench", "application/json", note)),
            properties);
    if (confirms == ConfirmType.CORRELATED) {
      CorrelationData confirm = new CorrelationData();
      template.send(name, "", event, confirm);
      Contender.check(confirm.getFuture().get(10, SECONDS).ack());
    } else {
      template.invoke(
          onOneChannel -> {
            onOneChannel.send(name, "", event);
            onOneChannel.waitForConfirmsOrDie(SECONDS.toMillis(10));
            return true;
          });
    }
  }

  @Override
  public void close() {
    container.destroy();
    subscribing.destroy();
    publishing.destroy();
    confirmThreads.shutdown();
    Podrpc.deleteQueue(uri, name);
  }
}
