package dev.podrpc.engine;

import dev.podrpc.internal.transport.Transport;
import dev.podrpc.internal.transport.amqp.BrokerAddress;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import dev.podrpc.internal.transport.amqp.link.AmqpTransport;
import java.time.Duration;
import java.util.List;

class AmqpTransportTest extends TransportSuite {
  @Override
  Transport newTransport() {
    rig.peer().declare(QUEUE.queue());
    BrokerOptions options =
        new BrokerOptions(
            List.of(BrokerAddress.parse(rig.uri())),
            "suite",
            "pod",
            null,
            null,
            Duration.ofSeconds(5),
            1 << 20,
            true,
            false,
            false,
            true,
            null,
            3,
            Duration.ofMinutes(30));
    return new AmqpTransport(options, FORMAT, scheduler);
  }
}
