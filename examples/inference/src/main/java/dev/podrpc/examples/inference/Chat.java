package dev.podrpc.examples.inference;

import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.stream.Stream;

// snippet:contract
@RpcService(queue = "chat.request")
public interface Chat {
  @Rpc(timeoutMillis = 10_000)
  Stream<String> generate(String prompt);
}
// end:contract
