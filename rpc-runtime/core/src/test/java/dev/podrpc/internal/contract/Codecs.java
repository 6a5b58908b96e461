package dev.podrpc.internal.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.generated.Contract;
import dev.podrpc.generated.Operation;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.wire.EnvelopeFormat;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.WireFormat;
import java.lang.reflect.Type;
import tools.jackson.databind.json.JsonMapper;

/** Takes arguments and results through the wire, with no broker. */
final class Codecs {
  static final JsonMapper MAPPER = Mappers.create(1 << 20, 500, builder -> {});
  static final WireFormat ENVELOPES = new EnvelopeFormat(MAPPER, 1 << 20);

  private Codecs() {}

  static Operation.Builder operation(String route) {
    return Contract.of("Test", "q", "{queue}.{host}").operation("method", route);
  }

  static Request request(Operation<?> operation, Object... arguments) {
    MethodCodec codec = new MethodCodec(MAPPER, operation.descriptor());
    return ENVELOPES.readRequest(
        ENVELOPES.request(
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

  static Object result(Type type, String data) {
    return result(operation("GET /x").returns(type), data);
  }

  /** Null data is a reply that has none. Single quotes stand for double ones. */
  static Object result(Operation<?> operation, String data) {
    String reply = data == null ? "{'status_code':200}" : "{'status_code':200,'data':" + data + "}";
    return new MethodCodec(MAPPER, operation.descriptor())
        .readResult(ENVELOPES.readReply(reply.replace('\'', '"').getBytes(UTF_8)).data());
  }
}
