package dev.podrpc.benchmarks;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The calling side of a program that moves bytes. */
interface MediaCaller extends Closeable {
  /** A call that stays open, and whose server sends each frame back. One thread sends. */
  interface LiveCall {
    default void awaitOpen() throws Exception {}

    void send(byte[] frame) throws IOException;

    void end();
  }

  byte[] echo(byte[] bytes) throws Exception;

  /** A program with no encoding of its own sends four bytes for each float. */
  default float[] echo(float[] floats) throws Exception {
    ByteBuffer bytes = ByteBuffer.allocate(floats.length * Float.BYTES);
    bytes.asFloatBuffer().put(floats);
    FloatBuffer reply = ByteBuffer.wrap(echo(bytes.array())).asFloatBuffer();
    float[] echoed = new float[reply.remaining()];
    reply.get(echoed);
    return echoed;
  }

  /** Starts a call. {@code onFrame} is given the frames that come back. */
  LiveCall open(Consumer<byte[]> onFrame);

  /** Returns how many bytes the server says that it has had. */
  long upload(Stream<byte[]> chunks) throws Exception;
}
