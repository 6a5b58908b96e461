package dev.podrpc.internal.wire;

import dev.podrpc.annotation.Encoding;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes messages in one encoding, and reads those in any. Writing throws {@link
 * IllegalArgumentException}, and reading {@link WireException}.
 */
public interface WireFormat {
  /** What writes and reads the users' values, in every encoding. */
  JsonMapper mapper();

  /** The format that writes another encoding. */
  WireFormat in(Encoding encoding);

  byte[] request(String verb, String uri, String publisher, String requestId, @Nullable Data data);

  byte[] event(String type, String publisher, @Nullable Data data);

  byte[] reply(int statusCode, @Nullable Data data);

  byte[] error(int statusCode, ErrorBody error);

  /** One item of a stream, which leaves room for its envelope. */
  Slice item(Data value);

  /** Returns a reply, if it leaves room for the envelope of a part. */
  byte[] checkFitsInPart(byte[] reply);

  /** Writes a part of a stream as one message, or as several if it is large. */
  List<byte[]> parts(StreamPart part);

  /** Data that is JSON text already. It is parsed as it is copied, so that no junk is sent. */
  Data verbatim(String text);

  Request readRequest(byte[] message);

  /** Reads an event as a request whose URI is its type. Its envelope has no request id. */
  Request readEvent(byte[] message, String requestId);

  Reply readReply(byte[] message);

  /** Returns null for any other message, including one that cannot be read. */
  @Nullable StreamPart readPart(byte[] message);

  /** The error that a reply holds. One that is untyped or unreadable still has its status. */
  ErrorBody readError(Reply reply);

  /** The data as {@code type}, or empty if there is none or it is something else. */
  <T> Optional<T> tryRead(Reply reply, Class<T> type);
}
