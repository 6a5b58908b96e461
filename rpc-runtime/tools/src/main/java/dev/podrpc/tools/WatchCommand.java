package dev.podrpc.tools;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.wire.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "watch",
    description = "Prints an exchange's events as they come. Its subscribers still get them all.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class WatchCommand implements Runnable {
  private static final int PREFETCH = 16;

  /** Output that nobody reads must not fill the broker, so it drops the oldest beyond these. */
  private static final Map<String, Object> BACKLOG =
      Map.of("x-max-length", 100_000, "x-max-length-bytes", 64 << 20);

  @Spec CommandSpec spec;
  @Mixin BrokerOptions broker;

  @Parameters(paramLabel = "EXCHANGE", description = "The contract's exchange.")
  String exchange;

  @Option(names = "--count", paramLabel = "N", description = "Ends after this many events.")
  long count = Long.MAX_VALUE;

  @Override
  public void run() {
    if (count < 1) {
      throw new IllegalArgumentException("--count takes a positive number, not " + count);
    }
    QueueNames.check("exchange", exchange);
    PlainChannel.use(broker, this::watch);
  }

  private void watch(Channel channel) throws IOException, InterruptedException {
    // The prefetch bounds this queue. An empty element says that the consumer has ended.
    BlockingQueue<Optional<Delivery>> arrived = new LinkedBlockingQueue<>();
    channel.basicQos(PREFETCH);
    channel.basicConsume(
        bindQueue(channel),
        false,
        (tag, event) -> arrived.add(Optional.of(event)),
        tag -> arrived.add(Optional.empty()),
        (tag, signal) -> arrived.add(Optional.empty()));
    spec.commandLine().getErr().println("podrpc: watching " + Text.quote(exchange));
    PrintWriter out = spec.commandLine().getOut();
    for (long printed = 0; printed < count && !out.checkError(); printed++) {
      Delivery event =
          arrived
              .take()
              .orElseThrow(
                  () -> new IOException("the watch was cut off", channel.getCloseReason()));
      out.println(JsonText.ofMessage(event.getBody()));
      channel.basicAck(event.getEnvelope().getDeliveryTag(), false);
    }
  }

  private String bindQueue(Channel channel) throws IOException {
    PlainChannel.existing(
        "the exchange " + Text.quote(exchange), () -> channel.exchangeDeclarePassive(exchange));
    String queue = "podrpc.events." + UUID.randomUUID();
    // The embedded broker refuses arguments that it does not know.
    boolean isRabbitMq =
        String.valueOf(channel.getConnection().getServerProperties().get("product"))
            .equals("RabbitMQ");
    channel.queueDeclare(queue, false, true, true, isRabbitMq ? BACKLOG : Map.of());
    channel.queueBind(queue, exchange, "#");
    return queue;
  }
}
