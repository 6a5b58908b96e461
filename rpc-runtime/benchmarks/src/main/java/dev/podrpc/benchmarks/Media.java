package dev.podrpc.benchmarks;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.util.concurrent.Flow;
import java.util.stream.Stream;

/** The contract that CBOR and streams from a caller are measured through. */
@RpcService(queue = Media.QUEUE, encoding = Encoding.CBOR)
public interface Media {
  String QUEUE = "bench.media";

  /** The CBOR twin of {@link Echo#echoIdempotent}. */
  @Rpc(value = "PUT /v1/notes", idempotent = true)
  Note echoNote(@Body Note note);

  byte[] echoBytes(byte[] bytes);

  float[] echoFloats(float[] floats);

  Flow.Publisher<byte[]> echoFrames(Flow.Publisher<byte[]> frames);

  /** Returns how many bytes arrived. */
  long upload(Stream<byte[]> chunks);

  /** Answers with what it is given. {@code onChunk} runs for each item of an upload. */
  record Service(Runnable onChunk) implements Media {
    @Override
    public Note echoNote(Note note) {
      return note;
    }

    @Override
    public byte[] echoBytes(byte[] bytes) {
      return bytes;
    }

    @Override
    public float[] echoFloats(float[] floats) {
      return floats;
    }

    @Override
    public Flow.Publisher<byte[]> echoFrames(Flow.Publisher<byte[]> frames) {
      return frames;
    }

    @Override
    public long upload(Stream<byte[]> chunks) {
      return chunks.peek(chunk -> onChunk.run()).mapToLong(chunk -> chunk.length).sum();
    }
  }
}
