package dev.podrpc.internal.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.generated.Contract;
import dev.podrpc.generated.Operation;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.wire.EnvelopeFormat;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.WireFormat;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Type;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.cbor.CBORMapper;

/** Takes arguments and results through the wire, with no broker. */
record Codecs(Encoding encoding) {
  static final JsonMapper MAPPER = Mappers.create(1 << 20, 500, builder -> {});
  static final WireFormat ENVELOPES = new EnvelopeFormat(MAPPER, 1 << 20);

  private static final JsonMapper UNLIMITED =
      new JsonMapper(
          JsonFactory.builder()
              .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxNumberLength(Integer.MAX_VALUE).build())
              .build());

  static Operation.Builder operation(String route) {
    return Contract.of("Test", "q", "{queue}.{host}").operation("method", route);
  }

  Request request(Operation<?> operation, Object... arguments) {
    MethodCodec codec = new MethodCodec(MAPPER, operation.descriptor());
    return ENVELOPES.readRequest(
        ENVELOPES
            .in(encoding)
            .request(
                operation.descriptor().route().verb(),
                codec.uri(arguments),
                "test",
                "id",
                codec.data(arguments)));
  }

  static Object[] arguments(Operation<?> operation, Request request) {
    RouteTable<String> table = new RouteTable<>();
    table.add(operation.descriptor().route(), "found");
    return new MethodCodec(MAPPER, operation.descriptor())
        .readArguments(table.match(request.verb(), request.uri(), 0), request.data(), null);
  }

  Object result(Type type, String data) {
    return result(operation("GET /x").returns(type), data);
  }

  /** Null data is a reply that has none. Single quotes stand for double ones. */
  Object result(Operation<?> operation, String data) {
    String reply = data == null ? "{'status_code':200}" : "{'status_code':200,'data':" + data + "}";
    String json = reply.replace('\'', '"');
    return result(operation, encoding == Encoding.JSON ? json.getBytes(UTF_8) : toCbor(json));
  }

  static Object result(Operation<?> operation, byte[] reply) {
    return new MethodCodec(MAPPER, operation.descriptor())
        .readResult(ENVELOPES.readReply(reply).data());
  }

  /** Uses Jackson alone, as another program would, and with no limits. */
  private static byte[] toCbor(String json) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (JsonParser parser = UNLIMITED.createParser(json);
        JsonGenerator cbor = CBORMapper.shared().createGenerator(out)) {
      parser.nextToken();
      cbor.copyCurrentStructureExact(parser);
    }
    return out.toByteArray();
  }
}
