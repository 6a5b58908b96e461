package dev.podrpc.engine;

import dev.podrpc.internal.transport.Transport;

class MemoryTransportTest extends TransportSuite {
  @Override
  Transport newTransport() {
    return new MemoryBroker(scheduler);
  }
}
