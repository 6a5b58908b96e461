package dev.podrpc.benchmarks;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.AcknowledgeMode;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageDeliveryMode;
import org.springframework.amqp.core.MessageListener;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.DirectMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.api.ChannelAwareMessageListener;
import tools.jackson.databind.json.JsonMapper;

/** A {@code RabbitTemplate} and a listener container, with the same JSON, non-persistent. */
final class SpringAmqp implements Contender {

  private static final JsonMapper JSON = JsonMapper.shared();

  /** The settings that matter. The benchmark tries several, and keeps the fastest. */
  record Tuning(boolean directReplyTo, int consumers, AcknowledgeMode acks) {
    static final List<Tuning> CANDIDATES =
        List.of(
            new Tuning(true, 4, AcknowledgeMode.AUTO),
            new Tuning(true, 1, AcknowledgeMode.NONE),
            new Tuning(false, 4, AcknowledgeMode.AUTO),
            new Tuning(false, 4, AcknowledgeMode.NONE),
            new Tuning(false, 1, AcknowledgeMode.NONE));

    @Override
    public String toString() {
      return (directReplyTo ? "direct reply-to" : "one reply queue")
          + "; "
          + consumers
          + " consuming; acks "
          + acks;
    }
  }

  private final List<CachingConnectionFactory> factories = new ArrayList<>();
  private final List<DirectMessageListenerContainer> containers = new ArrayList<>();
  private final RabbitTemplate template;
  private final String queue;

  SpringAmqp(String uri, Tuning tuning) {
    queue = "bench.spring." + tuning.acks();
    listen(
        connect(uri),
        queue,
        tuning.consumers(),
        tuning.acks(),
        (ChannelAwareMessageListener) SpringAmqp::answer);
    CachingConnectionFactory calling = connect(uri);
    template = new RabbitTemplate(calling);
    if (!tuning.directReplyTo()) {
      template.setReplyAddress(queue + ".replies");
      template
          .expectedQueueNames(); // It is how a container introduces itself, and this kind does not.
      listen(calling, queue + ".replies", 1, AcknowledgeMode.NONE, template);
    }
  }

  @Override
  public void call() {
    MessageProperties properties = new MessageProperties();
    properties.setDeliveryMode(MessageDeliveryMode.NON_PERSISTENT);
    Message reply =
        template.sendAndReceive("", queue, new Message(JSON.writeValueAsBytes(NOTE), properties));
    Contender.check(
        reply != null && JSON.readValue(reply.getBody(), Note.class).id().equals(NOTE.id()));
  }

  @Override
  public void close() {
    template.stop();
    containers.forEach(DirectMessageListenerContainer::destroy);
    factories.forEach(CachingConnectionFactory::destroy);
  }

  /** Answers on the listener's own channel, which is quicker than through an adapter. */
  private static void answer(Message request, @Nullable Channel channel) throws IOException {
    MessageProperties asked = request.getMessageProperties();
    byte[] reply = JSON.writeValueAsBytes(JSON.readValue(request.getBody(), Note.class));
    requireNonNull(channel)
        .basicPublish(
            "",
            asked.getReplyTo(),
            new AMQP.BasicProperties.Builder().correlationId(asked.getCorrelationId()).build(),
            reply);
  }

  private CachingConnectionFactory connect(String uri) {
    CachingConnectionFactory factory = new CachingConnectionFactory(URI.create(uri));
    factory.setChannelCacheSize(128);
    factories.add(factory);
    return factory;
  }

  private void listen(
      CachingConnectionFactory factory,
      String queue,
      int consumers,
      AcknowledgeMode acks,
      MessageListener listener) {
    new RabbitTemplate(factory)
        .execute(channel -> channel.queueDeclare(queue, true, false, false, null));
    DirectMessageListenerContainer container = new DirectMessageListenerContainer(factory);
    container.setQueueNames(queue);
    container.setConsumersPerQueue(consumers);
    container.setAcknowledgeMode(acks);
    container.setMessageListener(listener);
    container.afterPropertiesSet();
    container.start();
    containers.add(container);
  }
}
