package dev.podrpc.internal.contract;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.podrpc.internal.contract.MethodDescriptor.Param;
import dev.podrpc.internal.contract.MethodDescriptor.Place;
import dev.podrpc.internal.json.ValueAudit;
import dev.podrpc.internal.wire.Data;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.ValueCodec;
import dev.podrpc.internal.wire.WireException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes and reads one method's arguments and result. Writing throws {@link
 * IllegalArgumentException}, and reading {@link WireException}.
 */
public final class MethodCodec {
  private final JsonMapper mapper;
  private final MethodDescriptor descriptor;
  private final List<ValueCodec> codecs;
  private final UriCodec uri;
  private final Map<String, Integer> fields = new LinkedHashMap<>();
  private final int host;
  private final int body;
  private final int stream;
  private final @Nullable ValueCodec result;
  private final FieldReader arguments;
  private final FieldReader unwrapped;

  public MethodCodec(JsonMapper mapper, MethodDescriptor descriptor) {
    this.mapper = mapper;
    this.descriptor = descriptor;
    codecs =
        descriptor.params().stream().map(param -> ValueCodec.of(mapper, param.type())).toList();
    uri = new UriCodec(descriptor, codecs);
    for (int index : descriptor.indexesOf(Place.FIELD)) {
      fields.put(descriptor.params().get(index).key(), index);
    }
    host = Arrays.stream(descriptor.indexesOf(Place.HOST)).findFirst().orElse(-1);
    body = Arrays.stream(descriptor.indexesOf(Place.BODY)).findFirst().orElse(-1);
    stream = Arrays.stream(descriptor.indexesOf(Place.STREAM)).findFirst().orElse(-1);
    ValueCodec returned = ValueCodec.of(mapper, descriptor.result());
    result =
        returned.type().hasRawClass(void.class) || returned.type().hasRawClass(Void.class)
            ? null
            : returned;
    arguments =
        new FieldReader(
            descriptor.params(),
            codecs,
            mapper.isEnabled(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES));
    Param wrapped =
        new Param(
            Place.FIELD, descriptor.unwrap(), descriptor.result(), JsonInclude.Include.ALWAYS, 0);
    unwrapped = new FieldReader(List.of(wrapped), List.of(returned), false);
  }

  /** Says why a caller would lose part of an argument or of the result, or returns null. */
  public ValueAudit.@Nullable Flaw flawForCaller() {
    return flaw(ValueAudit::ofWriting, ValueAudit::ofReading);
  }

  /** As {@link #flawForCaller}, for a pod. */
  public ValueAudit.@Nullable Flaw flawForPod() {
    return flaw(ValueAudit::ofReading, ValueAudit::ofWriting);
  }

  private ValueAudit.@Nullable Flaw flaw(
      BiFunction<JsonMapper, JavaType, ValueAudit.@Nullable Flaw> ofArgument,
      BiFunction<JsonMapper, JavaType, ValueAudit.@Nullable Flaw> ofResult) {
    return ValueAudit.Flaw.join(
        Stream.concat(
                codecs.stream().map(codec -> ofArgument.apply(mapper, codec.type())),
                Stream.ofNullable(result).map(codec -> ofResult.apply(mapper, codec.type())))
            .filter(Objects::nonNull)
            .toList());
  }

  /** The queue that a call with these arguments goes to. */
  public String queue(QueueNames queues, @Nullable Object[] arguments) {
    return host < 0 ? queues.shared() : queues.pod(Objects.toString(arguments[host], null));
  }

  /** The key of the call's breaker, or null if the call uses its queue's breaker. */
  public @Nullable String breakerKey(@Nullable Object[] arguments) {
    int key = descriptor.breakerKey();
    if (key < 0) {
      return key == MethodDescriptor.METHOD_KEY ? descriptor.name().method() : null;
    }
    Object value = arguments[key];
    return value == null ? null : codecs.get(key).toText(value);
  }

  public String uri(@Nullable Object[] arguments) {
    return uri.write(arguments);
  }

  /** See {@link RouteTable#match}. */
  public int valueMask() {
    return uri.valueMask();
  }

  /** The request's data, or null for a method without a body. */
  public @Nullable Data data(@Nullable Object[] arguments) {
    if (body >= 0) {
      return json -> codecs.get(body).write(json, arguments[body]);
    }
    return fields.isEmpty() ? null : json -> writeFields(json, arguments);
  }

  /** What a server passes for the host id parameter, or null if there is none. */
  public @Nullable Object hostArgument(String hostId) {
    if (host < 0 || !codecs.get(host).type().hasRawClass(UUID.class)) {
      return host < 0 ? null : hostId;
    }
    // Callers name the queue with UUID.toString(), so no other spelling would be reached.
    if (!hostId.matches("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")) {
      throw new IllegalArgumentException(
          descriptor.name().full()
              + " takes a UUID as its host id, and "
              + Text.quote(hostId)
              + " is not one in lower case");
    }
    return UUID.fromString(hostId);
  }

  public @Nullable Object[] readArguments(
      RouteTable.Match<?> match, @Nullable Slice data, @Nullable Object hostArgument) {
    @Nullable Object[] arguments = new Object[codecs.size()];
    if (host >= 0) {
      arguments[host] = hostArgument;
    }
    uri.read(match, arguments);
    if (body >= 0) {
      arguments[body] = readWhole(codecs.get(body), data);
    } else {
      this.arguments.read(data, arguments);
    }
    return arguments;
  }

  /** The reply's data, or null where there is none. */
  public @Nullable Data resultData(@Nullable Object value) {
    ValueCodec codec = result;
    if (codec == null || Optional.empty().equals(value)) {
      return null;
    }
    if (descriptor.unwrap().isEmpty()) {
      return json -> codec.write(json, value);
    }
    return json -> {
      json.writeStartObject().writeName(descriptor.unwrap());
      codec.write(json, value);
      json.writeEndObject();
    };
  }

  /** An item of a stream. Unlike a result, it cannot be left out. */
  public Data itemData(@Nullable Object item) {
    return json -> requireNonNull(result).write(json, item);
  }

  /** The index of the stream parameter, or -1 if there is none. */
  public int inputIndex() {
    return stream;
  }

  /** An item of the stream parameter. */
  public Data inputData(@Nullable Object item) {
    return json -> codecs.get(stream).write(json, item);
  }

  public @Nullable Object readInput(Slice item) {
    return readWhole(codecs.get(stream), item);
  }

  public @Nullable Object readResult(@Nullable Slice data) {
    if (result == null) {
      return null;
    }
    if (descriptor.unwrap().isEmpty()) {
      return readWhole(result, data);
    }
    @Nullable Object[] value = new Object[1];
    unwrapped.read(data, value);
    return value[0] != null ? value[0] : result.missingWhole(descriptor.unwrap());
  }

  private void writeFields(JsonGenerator json, @Nullable Object[] arguments) {
    json.writeStartObject();
    for (int index : fields.values()) {
      Param param = descriptor.params().get(index);
      if (!codecs.get(index).omits(param.include(), arguments[index])) {
        json.writeName(param.key());
        codecs.get(index).write(json, arguments[index]);
      }
    }
    json.writeEndObject();
  }

  private @Nullable Object readWhole(ValueCodec codec, @Nullable Slice data) {
    if (data == null) {
      return codec.missingWhole("data");
    }
    try (JsonParser parser = data.parser()) {
      return codec.read(parser, "");
    }
  }
}
