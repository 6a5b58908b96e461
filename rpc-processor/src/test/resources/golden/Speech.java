package speech;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.Stream;

@RpcService(queue = "speech.request", encoding = Encoding.CBOR)
public interface Speech {
  record Voice(String name) {}

  @Rpc("PUT /v1/recordings/{name}")
  long upload(String name, Stream<byte[]> chunks);

  @PerPod
  Flow.Publisher<String> transcribe(
      @HostId String hostId, Flow.Publisher<byte[]> audio, String language);

  CompletableFuture<Void> train(@Body Voice voice, Stream<? extends List<Float>> samples);

  byte[] say(String text);
}
