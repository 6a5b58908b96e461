package dev.podrpc.examples.pipecat;

import static java.util.Objects.requireNonNull;

import dev.podrpc.RpcRuntime;
import java.util.UUID;

/** Takes one session from its start to its end. It reads {@code AMQP_URI}. */
public final class PipecatCaller {
  private PipecatCaller() {}

  public static void main(String[] arguments) {
    String amqpUri = requireNonNull(System.getenv("AMQP_URI"), "set AMQP_URI to the broker's URI");
    try (RpcRuntime runtime = RpcRuntime.builder("ai-manager").uri(amqpUri).build()) {
      // snippet:call
      PipecatV1Client pipecat = new PipecatV1Client(runtime);
      Pipecatcall call = pipecat.start(new StartCall(UUID.randomUUID(), "small")); // Any pod.
      pipecat.ping(call.hostId()); // Throws if that pod is gone.
      Message message = pipecat.sendMessage(call.hostId(), call.id(), "m1", "Hello", true, false);
      pipecat.terminate(call.hostId(), call.id()); // Only that pod.
      // end:call
      System.out.println(message);
    }
  }
}
