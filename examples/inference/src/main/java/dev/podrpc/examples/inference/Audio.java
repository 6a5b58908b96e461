package dev.podrpc.examples.inference;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.annotation.RpcService;
import java.util.stream.Stream;

/** Measures sound. A frame holds 16-bit little-endian samples, with the channels interleaved. */
// snippet:contract
@RpcService(queue = "audio.request", encoding = Encoding.CBOR)
public interface Audio {
  record Level(long atMillis, double decibels, boolean isVoice) {}

  /** Answers each frame as it arrives. */
  Stream<Level> levels(int bytesPerSecond, Stream<byte[]> frames);

  /** Answers once, after the last frame. */
  double loudest(Stream<byte[]> frames);
}
// end:contract
