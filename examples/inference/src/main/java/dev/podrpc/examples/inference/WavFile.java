package dev.podrpc.examples.inference;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import javax.sound.sampled.UnsupportedAudioFileException;

/** Reads a PCM WAV file of any rate, sample size and number of channels as 16-bit frames. */
final class WavFile implements AutoCloseable {
  static final int FRAME_MILLIS = 20;

  private final AudioInputStream samples;

  WavFile(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new NoSuchFileException(file.toString(), null, "no such file");
    }
    try {
      AudioFormat stored = AudioSystem.getAudioFileFormat(file.toFile()).getFormat();
      AudioFormat wanted =
          new AudioFormat(stored.getSampleRate(), 16, stored.getChannels(), true, false);
      samples =
          AudioSystem.getAudioInputStream(wanted, AudioSystem.getAudioInputStream(file.toFile()));
    } catch (UnsupportedAudioFileException | IllegalArgumentException e) {
      throw new IOException(file + " is not a PCM WAV file: " + e.getMessage(), e);
    }
  }

  int bytesPerSecond() {
    return Math.round(samples.getFormat().getSampleRate()) * samples.getFormat().getFrameSize();
  }

  /** Reads the file only as the frames are taken. */
  Stream<byte[]> frames() {
    return Stream.generate(this::nextFrame).takeWhile(frame -> frame.length > 0);
  }

  @Override
  public void close() throws IOException {
    samples.close();
  }

  private byte[] nextFrame() {
    AudioFormat format = samples.getFormat();
    int count = Math.max(1, Math.round(format.getSampleRate() * FRAME_MILLIS / 1000));
    byte[] frame = new byte[count * format.getFrameSize()];
    try {
      return Arrays.copyOf(frame, samples.readNBytes(frame, 0, frame.length));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
