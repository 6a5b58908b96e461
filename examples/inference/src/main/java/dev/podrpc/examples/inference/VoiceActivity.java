package dev.podrpc.examples.inference;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.podrpc.RpcRuntime;
import dev.podrpc.testing.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Sends a WAV file to a pod at about the pace of speech, and prints where the pod hears a voice
 * start and stop. It uses {@code AMQP_URI}, or else the embedded broker.
 */
public final class VoiceActivity {
  private VoiceActivity() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 1) {
      System.err.println("Usage: VoiceActivity FILE.wav");
      System.exit(2);
    }
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
    String named = System.getenv().getOrDefault("AMQP_URI", "");
    try (WavFile wav = new WavFile(Path.of(arguments[0]));
        EmbeddedBroker embedded = named.isBlank() ? EmbeddedBroker.start() : null) {
      String uri = embedded == null ? named : embedded.uri();
      try (RpcRuntime pod = RpcRuntime.builder("audio").uri(uri).build();
          RpcRuntime caller = RpcRuntime.builder("phone").uri(uri).build()) {
        pod.serve(AudioServer.bind(new LevelMeter()));
        Stream<byte[]> frames =
            wav.frames()
                .peek(frame -> LockSupport.parkNanos(MILLISECONDS.toNanos(WavFile.FRAME_MILLIS)));
        listen(new AudioClient(caller), wav.bytesPerSecond(), frames, System.out::println);
        System.out.println("The whole file has been sent");
      }
    }
  }

  static void listen(Audio audio, int bytesPerSecond, Stream<byte[]> frames, Consumer<String> say) {
    AtomicBoolean wasVoice = new AtomicBoolean();
    // snippet:call
    try (Stream<Audio.Level> levels = audio.levels(bytesPerSecond, frames)) {
      levels
          .filter(level -> wasVoice.getAndSet(level.isVoice()) != level.isVoice())
          .map(level -> level.atMillis() + " ms: " + (level.isVoice() ? "voice" : "silence"))
          .forEach(say);
    }
    // end:call
  }
}
