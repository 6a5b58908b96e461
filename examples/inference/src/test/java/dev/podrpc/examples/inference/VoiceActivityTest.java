package dev.podrpc.examples.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.podrpc.RpcRuntime;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import javax.sound.sampled.UnsupportedAudioFileException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@WithBroker
class VoiceActivityTest {
  /** Synthetic speech: {@code espeak-ng -m -s 190 'Hello <break time="400ms"/> goodbye'}. */
  private static final Path SPEECH = Path.of("speech.wav");

  /** As Python's wave module reads the file, the loudest 20 ms have this level. */
  private static final double LOUDEST_DECIBELS = -12;

  @Test
  void theFirstWordIsReportedBeforeTheSecondIsSent(TestBroker broker) throws IOException {
    Audio audio = serve(broker);
    List<String> said = new ArrayList<>();
    CompletableFuture<Boolean> firstWordIsOver = new CompletableFuture<>();

    try (WavFile wav = new WavFile(SPEECH)) {
      int[] taken = {0};
      Stream<byte[]> heldInThePause =
          wav.frames()
              .peek(
                  frame -> {
                    if (taken[0]++ == 600 / WavFile.FRAME_MILLIS) {
                      firstWordIsOver.orTimeout(20, TimeUnit.SECONDS).join();
                    }
                  });
      VoiceActivity.listen(
          audio,
          wav.bytesPerSecond(),
          heldInThePause,
          line -> {
            said.add(line);
            if (line.endsWith("silence")) {
              firstWordIsOver.complete(true);
            }
          });
    }

    assertThat(said)
        .containsExactly("20 ms: voice", "420 ms: silence", "720 ms: voice", "1280 ms: silence");
  }

  @Test
  void aRecordingIsAsLoudInOtherFormats(TestBroker broker, @TempDir Path folder)
      throws IOException, UnsupportedAudioFileException {
    Audio audio = serve(broker);
    Path copy = folder.resolve("copy.wav");

    for (AudioFormat format :
        List.of(
            new AudioFormat(8_000, 8, 1, false, false),
            new AudioFormat(22_050, 16, 1, true, false),
            new AudioFormat(48_000, 24, 2, true, false))) {
      try (AudioInputStream speech = AudioSystem.getAudioInputStream(SPEECH.toFile())) {
        AudioSystem.write(
            AudioSystem.getAudioInputStream(format, speech),
            AudioFileFormat.Type.WAVE,
            copy.toFile());
      }
      try (WavFile wav = new WavFile(copy)) {
        assertThat(audio.loudest(wav.frames()))
            .as("%s", format)
            .isCloseTo(LOUDEST_DECIBELS, within(1.0));
      }
    }
  }

  @Test
  void aFileThatIsNotSoundIsNamed() {
    assertThatThrownBy(() -> new WavFile(Path.of("pom.xml")).close())
        .hasMessageContaining("pom.xml is not a PCM WAV file");
  }

  private static Audio serve(TestBroker broker) {
    RpcRuntime runtime = broker.closeAfter(RpcRuntime.builder("audio").uri(broker.uri()).build());
    runtime.serve(AudioServer.bind(new LevelMeter()));
    return new AudioClient(runtime);
  }
}
