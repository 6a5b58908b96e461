package dev.podrpc.examples.inference;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.slf4j.event.Level;

/**
 * A voice-activity detector that goes by loudness alone, so it takes any loud noise for a voice.
 */
final class LevelMeter implements Audio {
  private static final double SILENCE_DECIBELS = -96;
  private static final double VOICE_DECIBELS = -45;

  /** A shorter gap, such as the one before a "b", is part of a word. */
  private static final long PAUSE_MILLIS = 100;

  // snippet:service
  @Override
  public Stream<Level> levels(int bytesPerSecond, Stream<byte[]> frames) {
    AtomicLong position = new AtomicLong();
    AtomicLong voiceUntil = new AtomicLong();
    return frames.map(
        frame -> {
          long atMillis = position.getAndAdd(frame.length) * 1000 / bytesPerSecond;
          double decibels = decibels(frame);
          if (decibels > VOICE_DECIBELS) {
            voiceUntil.set(atMillis + PAUSE_MILLIS);
          }
          return new Level(atMillis, decibels, atMillis < voiceUntil.get());
        });
  }

  @Override
  public double loudest(Stream<byte[]> frames) {
    return frames.mapToDouble(LevelMeter::decibels).max().orElse(SILENCE_DECIBELS);
  }

  // end:service

  /** The root mean square of the samples, relative to full scale. */
  private static double decibels(byte[] frame) {
    ShortBuffer samples = ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN).asShortBuffer();
    double energy = 0;
    while (samples.hasRemaining()) {
      double sample = samples.get() / 32768.0;
      energy += sample * sample;
    }
    return Math.max(SILENCE_DECIBELS, 10 * Math.log10(energy / Math.max(1, samples.limit())));
  }
}
