package dev.podrpc.system;

import dev.podrpc.RpcRuntime;

/** A pod on default options, in a process of its own. Its argument is its host id. */
final class LabPod {
  private LabPod() {}

  public static void main(String[] arguments) {
    RpcRuntime runtime =
        RpcRuntime.builder("lab").uri(System.getenv("AMQP_URI")).hostId(arguments[0]).build();
    runtime.serve(
        LabServer.bind(
            new LabService(
                text -> {
                  if (text.startsWith("note")) {
                    System.out.println("Ran " + text);
                  }
                  return text.equals("who") ? arguments[0] : text;
                })));
    System.out.println("Serving");
  }
}
