package dev.podrpc.internal.transport.amqp;

import com.rabbitmq.client.AMQP;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * Sits between the socket and the AMQP client, and takes out what the client could not read. The
 * client drops the whole connection when one message has headers that are too large or nested too
 * deeply, or a body that is too large. The broker then gives that message to the next pod, and so
 * on through the fleet.
 *
 * <p>Such a message is passed on with no body, and with only the header {@link
 * WireHeaders#UNREADABLE}, which says what was wrong. It can then be answered with an error like
 * any other bad message.
 */
final class FrameFilter extends InputStream {
  private static final int PREFIX_BYTES = 7; // Type, channel, and size of the payload.
  private static final int BODY_SIZE_AT = PREFIX_BYTES + 4; // After the class id and the weight.
  private static final int FLAGS_AT = BODY_SIZE_AT + 8;
  private static final int HAS_CONTENT_TYPE = 1 << 15;
  private static final int HAS_CONTENT_ENCODING = 1 << 14;
  private static final int HAS_HEADERS = 1 << 13;

  private final DataInputStream in;
  private final int maxBodyBytes;
  private final IntSupplier maxFrameBytes;
  private final Runnable bodyArrived;
  private final Map<Integer, Long> bytesToDrop = new HashMap<>(); // By channel.
  private final byte[] prefix = new byte[PREFIX_BYTES];
  private ByteBuffer ready = ByteBuffer.allocate(0);
  private long bytesToPass;

  /**
   * {@code maxFrameBytes} gives zero if there is no limit. {@code bodyArrived} is called for each
   * part of a message's body.
   */
  FrameFilter(InputStream in, int maxBodyBytes, IntSupplier maxFrameBytes, Runnable bodyArrived) {
    this.maxFrameBytes = maxFrameBytes;
    this.in = new DataInputStream(in);
    this.maxBodyBytes = maxBodyBytes;
    this.bodyArrived = bodyArrived;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    while (!ready.hasRemaining() && bytesToPass == 0) {
      // The client counts missed heartbeats by the timeouts of this read, between two frames.
      int type = in.read();
      if (type < 0) {
        return -1;
      }
      try {
        startFrame(type);
      } catch (SocketTimeoutException e) {
        throw new IOException("the connection went silent in the middle of a message", e);
      }
    }
    if (ready.hasRemaining()) {
      int count = Math.min(length, ready.remaining());
      ready.get(target, offset, count);
      return count;
    }
    int count = in.read(target, offset, (int) Math.min(length, bytesToPass));
    bytesToPass -= Math.max(0, count);
    return count;
  }

  private void startFrame(int type) throws IOException {
    prefix[0] = (byte) type;
    in.readFully(prefix, 1, PREFIX_BYTES - 1);
    ByteBuffer start = ByteBuffer.wrap(prefix);
    int channel = Short.toUnsignedInt(start.getShort(1));
    long size = Integer.toUnsignedLong(start.getInt(3));
    if (type == AMQP.FRAME_HEADER) {
      byte[] frame = Arrays.copyOf(prefix, Math.toIntExact(PREFIX_BYTES + size + 1));
      in.readFully(frame, PREFIX_BYTES, frame.length - PREFIX_BYTES);
      ready = ByteBuffer.wrap(checkProperties(channel, frame));
      return;
    }
    if (type == AMQP.FRAME_BODY) {
      bodyArrived.run();
      if (!bytesToDrop.isEmpty() && bytesToDrop.containsKey(channel)) {
        in.skipNBytes(size + 1);
        bytesToDrop.computeIfPresent(channel, (key, left) -> left > size ? left - size : null);
        return;
      }
    }
    ready = start;
    bytesToPass = size + 1;
  }

  private byte[] checkProperties(int channel, byte[] frame) throws IOException {
    long bodySize = ByteBuffer.wrap(frame).getLong(BODY_SIZE_AT);
    String problem = null;
    try {
      parse(frame);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      problem = "its AMQP headers cannot be read (" + e.getMessage() + ")";
    }
    // The broker adds headers of its own, such as x-death, without regard to the limit.
    int frameLimit = maxFrameBytes.getAsInt();
    if (frameLimit > 0 && frame.length > frameLimit) {
      problem = "its AMQP headers are over the broker's frame_max of " + frameLimit + " bytes";
    }
    if (bodySize > maxBodyBytes) {
      problem =
          "it is over the limit of %d bytes (maxMessageBytes), which the broker's max_message_size should match"
              .formatted(maxBodyBytes);
    }
    if (problem == null) {
      return frame;
    }
    if (bodySize > 0) {
      bytesToDrop.put(channel, bodySize);
    }
    ByteArrayOutputStream replacement = new ByteArrayOutputStream();
    parse(withoutHeaders(frame))
        .builder()
        .headers(Map.of(WireHeaders.UNREADABLE, problem))
        .build()
        .toFrame(channel, 0)
        .writeTo(new DataOutputStream(replacement));
    return replacement.toByteArray();
  }

  private static AMQP.BasicProperties parse(byte[] frame) throws IOException {
    int afterClassId = PREFIX_BYTES + 2;
    return new AMQP.BasicProperties(
        new DataInputStream(
            new ByteArrayInputStream(frame, afterClassId, frame.length - afterClassId)));
  }

  /** The table of headers starts with its length, so it can be cut out without being understood. */
  private static byte[] withoutHeaders(byte[] frame) {
    ByteBuffer original = ByteBuffer.wrap(frame);
    int flags = original.getShort(FLAGS_AT);
    int table = FLAGS_AT + 2;
    for (int shortString : new int[] {HAS_CONTENT_TYPE, HAS_CONTENT_ENCODING}) {
      table += (flags & shortString) == 0 ? 0 : 1 + Byte.toUnsignedInt(frame[table]);
    }
    int rest = table + ((flags & HAS_HEADERS) == 0 ? 0 : Integer.BYTES + original.getInt(table));
    return ByteBuffer.allocate(frame.length)
        .put(frame, 0, table)
        .put(frame, rest, frame.length - rest)
        .putShort(FLAGS_AT, (short) (flags & ~HAS_HEADERS))
        .array();
  }
}
