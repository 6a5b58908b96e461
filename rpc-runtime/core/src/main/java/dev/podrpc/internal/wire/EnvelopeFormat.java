package dev.podrpc.internal.wire;

import dev.podrpc.annotation.Encoding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** VoIPbin's format: each message is an object, called its envelope, in JSON or in CBOR. */
public final class EnvelopeFormat implements WireFormat {
  /** Any broker and any other runtime takes a message of this size. */
  private static final int PART_BYTES = 32 * 1024;

  private final JsonMapper mapper;
  private final int maxBytes;
  private final Syntax syntax;
  private final EnvelopeFormat other;

  /** The format that writes JSON. */
  public EnvelopeFormat(JsonMapper mapper, int maxBytes) {
    this.mapper = mapper;
    this.maxBytes = maxBytes;
    syntax = new JsonSyntax(mapper);
    other = new EnvelopeFormat(this, new CborSyntax(mapper));
  }

  private EnvelopeFormat(EnvelopeFormat other, Syntax syntax) {
    mapper = other.mapper;
    maxBytes = other.maxBytes;
    this.syntax = syntax;
    this.other = other;
  }

  @Override
  public EnvelopeFormat in(Encoding encoding) {
    return syntax.encoding() == encoding ? this : other;
  }

  @Override
  public JsonMapper mapper() {
    return mapper;
  }

  /** Loads Jackson's classes now, so that the first call does not spend its timeout on that. */
  public void warmUp() {
    for (Encoding encoding : Encoding.values()) {
      readError(readReply(in(encoding).error(500, ErrorBody.of(500, "", ""))));
    }
  }

  @Override
  public byte[] request(
      String verb, String uri, String publisher, String requestId, @Nullable Data data) {
    return write(
        json -> {
          json.writeStringProperty("uri", uri);
          json.writeStringProperty("method", verb);
          json.writeStringProperty("publisher", publisher);
          // JSON keeps Go's order. CBOR ends with the data, so that its size can be foreseen.
          if (syntax.encoding() == Encoding.JSON) {
            writeData(json, Framing.mediaType(Encoding.JSON), data);
            json.writeStringProperty("request_id", requestId);
          } else {
            json.writeStringProperty("request_id", requestId);
            writeData(json, Framing.mediaType(Encoding.CBOR), data);
          }
        });
  }

  @Override
  public byte[] event(String type, String publisher, @Nullable Data data) {
    return write(
        json -> {
          json.writeStringProperty("type", type);
          json.writeStringProperty("publisher", publisher);
          writeData(json, Framing.mediaType(syntax.encoding()), data);
        });
  }

  @Override
  public byte[] reply(int statusCode, @Nullable Data data) {
    return reply(statusCode, Framing.mediaType(syntax.encoding()), data);
  }

  @Override
  public byte[] error(int statusCode, ErrorBody error) {
    return reply(statusCode, ErrorBody.DATA_TYPE, json -> json.writePOJO(error));
  }

  @Override
  public Slice item(Data value) {
    return new Slice(syntax, checkFitsInPart(writeValue(value)));
  }

  @Override
  public byte[] checkFitsInPart(byte[] value) {
    if (value.length > maxBytes - StreamPart.OVERHEAD_BYTES) {
      throw new IllegalArgumentException(overLimit());
    }
    return value;
  }

  @Override
  public List<byte[]> parts(StreamPart part) {
    List<byte[]> messages = new ArrayList<>(1);
    for (StreamPart each :
        part.divide(Math.min(PART_BYTES, maxBytes - StreamPart.OVERHEAD_BYTES))) {
      messages.add(each.write(syntax.encoding()));
    }
    return messages;
  }

  @Override
  public @Nullable StreamPart readPart(byte[] message) {
    try {
      Reply reply = readReply(message);
      return reply.dataType().equals(StreamPart.DATA_TYPE) && reply.data() != null
          ? StreamPart.read(reply.data())
          : null;
    } catch (WireException | JacksonException e) {
      return null;
    }
  }

  @Override
  public Data verbatim(String text) {
    return json -> {
      try (JsonParser parser = mapper.createParser(text)) {
        if (parser.nextToken() == null) {
          throw new IllegalArgumentException("the JSON text is empty");
        }
        json.copyCurrentStructureExact(parser);
        if (parser.nextToken() != null) {
          throw new IllegalArgumentException("the JSON text holds more than one value");
        }
      }
    };
  }

  @Override
  public Request readRequest(byte[] message) {
    Fields fields = read(message);
    if (fields.uri.isEmpty() || fields.method.isEmpty()) {
      throw new WireException(
          "field \"" + (fields.uri.isEmpty() ? "uri" : "method") + "\" is missing");
    }
    return new Request(fields.method, fields.uri, fields.publisher, fields.requestId, fields.data);
  }

  @Override
  public Request readEvent(byte[] message, String requestId) {
    Fields fields = read(message);
    if (fields.type.isEmpty()) {
      throw new WireException("field \"type\" is missing, or is not a string");
    }
    return new Request(Route.EVENT, fields.type, fields.publisher, requestId, fields.data);
  }

  @Override
  public Reply readReply(byte[] message) {
    Fields fields = read(message);
    if (fields.statusCode < 100) {
      throw new WireException("field \"status_code\" is missing or is no status");
    }
    return new Reply(fields.statusCode, fields.dataType, fields.data);
  }

  @Override
  public ErrorBody readError(Reply reply) {
    ErrorBody bare = ErrorBody.of(reply.statusCode(), "", "");
    if (!reply.dataType().equals(ErrorBody.DATA_TYPE)) {
      return bare;
    }
    return tryRead(reply, ErrorBody.class).orElse(bare);
  }

  @Override
  public <T> Optional<T> tryRead(Reply reply, Class<T> type) {
    if (reply.data() == null) {
      return Optional.empty();
    }
    try (JsonParser parser = reply.data().parser()) {
      return Optional.ofNullable(mapper.readValue(parser, type));
    } catch (JacksonException e) {
      return Optional.empty();
    }
  }

  private byte[] reply(int statusCode, String dataType, @Nullable Data data) {
    return write(
        json -> {
          json.writeNumberProperty("status_code", statusCode);
          writeData(json, dataType, data);
        });
  }

  private static void writeData(JsonGenerator json, String dataType, @Nullable Data data) {
    json.writeStringProperty("data_type", data == null ? "" : dataType);
    if (data != null) {
      json.writeName("data");
      data.write(json);
    }
  }

  private byte[] write(Data fields) {
    return writeValue(
        json -> {
          json.writeStartObject();
          fields.write(json);
          json.writeEndObject();
        });
  }

  private byte[] writeValue(Data value) {
    MessageBuffer out = new MessageBuffer(maxBytes);
    try (JsonGenerator json = syntax.generator(out)) {
      value.write(json);
    } catch (JacksonException e) {
      throw new IllegalArgumentException(
          out.hasOverflowed()
              ? overLimit()
              : "cannot write " + syntax.encoding() + ": " + WireException.at("", e).getMessage(),
          e);
    }
    return out.toBytes();
  }

  private Fields read(byte[] message) {
    Fields fields = new Fields();
    Encoding encoding = Framing.encodingOf(message);
    Slice whole = new Slice(in(encoding).syntax, message);
    try (JsonParser parser = whole.parser()) {
      in(encoding).syntax.check(message);
      // Only Jackson's UTF-8 parser counts bytes.
      if (parser.nextToken() != JsonToken.START_OBJECT
          || parser.currentLocation().getByteOffset() < 0) {
        throw new WireException("the message is not a JSON object in UTF-8, or a CBOR map");
      }
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        if (name.equals("data")) {
          Slice data = whole.nextValue(parser);
          fields.data = parser.hasToken(JsonToken.VALUE_NULL) ? fields.data : data;
        } else if (parser.nextToken() != JsonToken.VALUE_NULL) {
          fields.read(name, parser);
        }
      }
      if (parser.nextToken() != null) {
        throw new WireException("the message goes on after its envelope");
      }
      return fields;
    } catch (JacksonException e) {
      throw new WireException(
          "the message is not valid " + encoding + ": " + e.getOriginalMessage());
    }
  }

  private String overLimit() {
    return "the message is over the limit of " + maxBytes + " bytes (maxMessageBytes)";
  }

  /** The fields of every kind of envelope. */
  private static final class Fields {
    String uri = "";
    String method = "";
    String type = "";
    String publisher = "";
    String requestId = "";
    String dataType = "";
    int statusCode;
    @Nullable Slice data;

    void read(String name, JsonParser parser) {
      switch (name) {
        case "uri" -> uri = text(name, parser);
        case "method" -> method = text(name, parser);
        case "type" -> {
          // Other envelopes may have a field of this name, with any value.
          type = parser.hasToken(JsonToken.VALUE_STRING) ? parser.getString() : "";
          parser.skipChildren();
        }
        case "publisher" -> publisher = text(name, parser);
        case "request_id" -> requestId = text(name, parser);
        case "data_type" -> dataType = text(name, parser);
        case "status_code" -> statusCode = parser.getIntValue();

        default -> parser.skipChildren();
      }
    }

    private static String text(String name, JsonParser parser) {
      if (!parser.hasToken(JsonToken.VALUE_STRING)) {
        throw new WireException("field \"" + name + "\" is not a string");
      }
      return parser.getString();
    }
  }
}
