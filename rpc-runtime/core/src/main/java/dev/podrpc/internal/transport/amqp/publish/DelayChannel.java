package dev.podrpc.internal.transport.amqp.publish;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.DelayChain;
import dev.podrpc.internal.transport.amqp.EventExchanges;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.SafePublisher;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeoutException;

/**
 * Publishes requests that get no reply, and ends each when the broker confirms it. One with a delay
 * goes to the {@link DelayChain}, one with none straight to its queue, and an event to its
 * exchange.
 */
final class DelayChannel implements RequestChannel {
  private static final int PERSISTENT = 2;
  private static final long CONFIRM_MILLIS = 10_000;

  private final AmqpConnection connection;
  private final Channel channel;
  private final DelayChain chain;
  private final Ending refused;
  private final NavigableMap<Long, PendingRequest> unconfirmed = new ConcurrentSkipListMap<>();

  private final PendingRequests pending;

  // The program's contracts bound this set.
  private final Set<String> exchanges = new HashSet<>();

  DelayChannel(AmqpConnection connection, Channel channel, PendingRequests pending)
      throws IOException {
    this.pending = pending;
    this.connection = connection;
    this.channel = channel;
    chain = connection.delayChain();
    refused =
        connection.quirks().nacksUnroutable()
            ? Ending.Plain.NO_QUEUE
            : new Ending.NoBroker("the broker could not store the request", true);
    channel.confirmSelect();
    channel.addReturnListener(this::returned);
    channel.addConfirmListener(
        (last, multiple) -> settle(last, multiple, Ending.Plain.STORED),
        (last, multiple) -> settle(last, multiple, refused));
  }

  @Override
  public void publish(PendingRequest request, OutboundRequest content, boolean mayPack)
      throws IOException {
    boolean isDelayed = !content.delay().isZero();
    if (isDelayed && !chain.isPrepared(content.to(), content.delay())) {
      connection.betweenBatches(() -> prepare(request, content));
    }
    boolean isEvent = content.to().kind() == Address.Kind.EXCHANGE;
    if (isEvent && !exchanges.contains(content.queue())) {
      connection.betweenBatches(() -> prepareExchange(request, content.queue()));
    }
    if (request.hasEnded()) {
      return;
    }
    Map<String, Object> headers = content.amqpHeaders();
    String key = isEvent ? "" : content.queue();
    String exchange =
        isEvent
            ? content.queue()
            : isDelayed ? delay(content.delay(), headers) : content.exchange();
    AMQP.BasicProperties properties =
        new AMQP.BasicProperties.Builder()
            .contentType(isEvent ? "text/plain" : WireHeaders.contentType(content.body()))
            .deliveryMode(PERSISTENT)
            .messageId(request.id())
            .headers(headers)
            .build();
    SafePublisher.Message message =
        on -> on.basicPublish(exchange, key, !isEvent, properties, content.body());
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

  /** Adds the headers of a delayed request, and returns the exchange to publish it to. */
  private String delay(Duration delay, Map<String, Object> headers) {
    headers.put(WireHeaders.DELAYED_ID, UUID.randomUUID().toString());
    headers.put(WireHeaders.DUE_AT, System.currentTimeMillis() + delay.toMillis());
    return chain.route(delay, headers);
  }

  private void prepare(PendingRequest request, OutboundRequest content) throws IOException {
    try {
      chain.prepare(content.to(), content.delay());
    } catch (DelayChain.Refused e) {
      request.end(new Ending.NoBroker(String.valueOf(e.getMessage()), false));
    }
  }

  private void prepareExchange(PendingRequest request, String exchange) throws IOException {
    BrokerProblem refusal = EventExchanges.prepare(connection, exchange);
    if (refusal == null) {
      exchanges.add(exchange);
    } else {
      request.end(new Ending.NoBroker(refusal.text(), false));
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
      request.end(new Ending.Unsendable(String.valueOf(e.getMessage())));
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
      request.end(stored ? Ending.Plain.STORED : refused);
    } catch (InterruptedException | TimeoutException e) {
      throw new IOException(e);
    }
  }

  private void returned(Return returned) {
    PendingRequest request = pending.find(returned.getProperties().getMessageId());
    if (!returned.getExchange().isEmpty() && !returned.getExchange().equals(PodExchange.NAME)) {
      connection.abort(new BrokerProblem("a delay queue was deleted", false));
    } else if (request != null) {
      request.end(Ending.Plain.NO_QUEUE);
    }
  }

  private void settle(long last, boolean multiple, Ending event) {
    connection.linkCheck().sawProgress();
    // The broker also confirms a request that it has just returned.
    if (connection.isOpen()) {
      Map<Long, PendingRequest> settled = unconfirmed.subMap(multiple ? 0 : last, true, last, true);
      settled.values().forEach(request -> request.end(event));
      settled.clear();
    }
  }
}
