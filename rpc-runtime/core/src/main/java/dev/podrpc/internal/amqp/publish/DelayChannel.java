package dev.podrpc.internal.amqp.publish;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import dev.podrpc.internal.amqp.AmqpConnection;
import dev.podrpc.internal.amqp.BrokerProblem;
import dev.podrpc.internal.amqp.DelayChain;
import dev.podrpc.internal.amqp.SafePublisher;
import dev.podrpc.internal.amqp.WireHeaders;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeoutException;

/**
 * Publishes delayed requests to the {@link DelayChain}, and ends each when the broker confirms it.
 */
final class DelayChannel implements RequestChannel {
  private static final int PERSISTENT = 2;
  private static final long CONFIRM_MILLIS = 10_000;
  private static final TransportEvent NOT_STORED =
      new TransportEvent.NoBroker("the broker could not store the request", true);

  private final AmqpConnection connection;
  private final Channel channel;
  private final DelayChain chain;
  private final NavigableMap<Long, PendingRequest> unconfirmed = new ConcurrentSkipListMap<>();

  DelayChannel(AmqpConnection connection, Channel channel) throws IOException {
    this.connection = connection;
    this.channel = channel;
    chain = connection.delayChain();
    channel.confirmSelect();
    channel.addReturnListener(this::returned);
    channel.addConfirmListener(
        (last, multiple) -> settle(last, multiple, TransportEvent.Plain.CONFIRMED),
        (last, multiple) -> settle(last, multiple, NOT_STORED));
  }

  @Override
  public void publish(PendingRequest request, OutboundRequest content) throws IOException {
    if (!chain.isPrepared(content.queue(), content.target(), content.delay())) {
      connection.betweenBatches(() -> prepare(request, content));
    }
    if (request.hasEnded()) {
      return;
    }
    Map<String, Object> headers = content.amqpHeaders();
    headers.put(WireHeaders.DELAYED_ID, UUID.randomUUID().toString());
    headers.put(WireHeaders.DUE_AT, System.currentTimeMillis() + content.delay().toMillis());
    String exchange = chain.route(content.delay(), headers);
    AMQP.BasicProperties properties =
        new AMQP.BasicProperties.Builder()
            .contentType(WireHeaders.JSON)
            .deliveryMode(PERSISTENT)
            .headers(headers)
            .build();
    SafePublisher.Message message =
        on -> on.basicPublish(exchange, content.queue(), true, properties, content.body());
    connection
        .safePublisher()
        .publish(
            channel,
            content.body().length,
            on -> {
              if (on.equals(channel)) {
                publishWithOthers(request, message);
              } else {
                publishAlone(request, message, on);
              }
            });
  }

  private void prepare(PendingRequest request, OutboundRequest content) throws IOException {
    try {
      chain.prepare(content.queue(), content.target(), content.delay());
    } catch (DelayChain.Refused e) {
      request.end(new TransportEvent.NoBroker(String.valueOf(e.getMessage()), false));
    }
  }

  private void publishWithOthers(PendingRequest request, SafePublisher.Message message)
      throws IOException {
    unconfirmed.put(channel.getNextPublishSeqNo(), request);
    try {
      message.publishOn(channel);
    } catch (IllegalArgumentException e) {
      // The AMQP client has counted a message that the broker never saw, so every later confirm
      // would be matched to the wrong request.
      request.end(new TransportEvent.Unsendable(String.valueOf(e.getMessage())));
      connection.fail(e);
    }
  }

  private void publishAlone(PendingRequest request, SafePublisher.Message message, Channel spare)
      throws IOException {
    spare.confirmSelect();
    spare.addReturnListener(this::returned);
    message.publishOn(spare);
    try {
      boolean stored = spare.waitForConfirms(CONFIRM_MILLIS) && connection.isOpen();
      request.end(stored ? TransportEvent.Plain.CONFIRMED : NOT_STORED);
    } catch (InterruptedException | TimeoutException e) {
      throw new IOException(e);
    }
  }

  private void returned(Return returned) {
    connection.abort(new BrokerProblem("a delay queue was deleted", false));
  }

  private void settle(long last, boolean multiple, TransportEvent event) {
    connection.linkCheck().sawProgress();
    // The broker also confirms a request that it has just returned.
    if (connection.isOpen()) {
      Map<Long, PendingRequest> settled = unconfirmed.subMap(multiple ? 0 : last, true, last, true);
      settled.values().forEach(request -> request.end(event));
      settled.clear();
    }
  }
}
