package dev.podrpc.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.podrpc.annotation.Encoding;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.core.Base64Variants;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Whatever is sent, and whichever type reads it, CBOR gives what JSON gives. */
class SameValuesTest {
  private static final byte[] BYTES = {-5, -1, 0, 62, 7};
  private static final String REFUSED = "refused";

  /** A value that a user's serializer writes. */
  @JsonSerialize(using = CustomWriter.class)
  record Custom(Data data) {}

  static final class CustomWriter extends ValueSerializer<Custom> {
    @Override
    public void serialize(Custom value, JsonGenerator json, SerializationContext context) {
      value.data().write(json);
    }
  }

  /** A value that a user's deserializer reads through the parser's own context. */
  @JsonDeserialize(using = TreeReader.class)
  record Tree(JsonNode node) {}

  static final class TreeReader extends ValueDeserializer<Tree> {
    @Override
    public Tree deserialize(JsonParser parser, DeserializationContext context) {
      return new Tree(parser.readValueAsTree());
    }
  }

  record Raw(@JsonRawValue String json) {}

  @SuppressWarnings("ArrayRecordComponent")
  record Packed(@JsonFormat(shape = JsonFormat.Shape.BINARY) float[] vector) {}

  /** Its type id comes last, so Jackson keeps the value's tokens until it has read the id. */
  @JsonPropertyOrder({"value", "kind"})
  record Late(Object value, String kind) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonTypeName("late")
  record LateReader<T>(T value) {}

  private static final List<Type> TYPES =
      List.of(
          Object.class,
          JsonNode.class,
          Tree.class,
          String.class,
          Number.class,
          boolean.class,
          byte.class,
          int.class,
          long.class,
          float.class,
          double.class,
          BigInteger.class,
          BigDecimal.class,
          byte[].class,
          char[].class,
          float[].class,
          double[].class,
          String[].class,
          UUID.class,
          Instant.class,
          Duration.class,
          Packed.class);

  private static List<Object> values() {
    byte[] large = new byte[300_000];
    new Random(1).nextBytes(large);
    List<Object> values =
        new ArrayList<>(
            List.of(
                true,
                0,
                -1,
                200,
                1L << 31,
                -(1L << 32),
                Long.MIN_VALUE,
                5L,
                (short) 3,
                'é',
                0.1f,
                1e10f,
                -0.0f,
                Float.MAX_VALUE,
                Float.MIN_VALUE,
                Float.NaN,
                Float.NEGATIVE_INFINITY,
                0.1,
                3.0,
                -0.0,
                1e22,
                Double.parseDouble("2e23"),
                1e300,
                Double.MIN_VALUE,
                Double.NaN,
                Double.POSITIVE_INFINITY,
                "",
                "AQID",
                "12",
                "a😀\0",
                "\ud83d",
                "\ude00x\ud83d😀",
                "é😀".repeat(3000) + "\ud83d",
                BYTES,
                new byte[0],
                large,
                ByteBuffer.wrap(BYTES),
                ByteBuffer.allocateDirect(3),
                new UUID(1, 2),
                BitSet.valueOf(BYTES),
                Instant.ofEpochSecond(1_700_000_000, 123_456_789),
                Duration.ofMillis(1500),
                new float[] {0.1f, Float.NaN, -0.0f},
                new double[] {0.1, Double.NEGATIVE_INFINITY},
                new int[] {1, -1},
                new long[] {1L << 40},
                new String[] {"\ud83d", null},
                new char[] {'\ud83d'},
                Map.of(7, BYTES),
                Map.of(-(1L << 40), 0.1f),
                Map.of(new UUID(1, 2), List.of()),
                new Packed(new float[] {0.1f, 2}),
                new Raw("{\"a\":[1,1.50,-0.0,1e400,12345678901234567890,\"\\u00e9\",null]}")));
    Stream.of("5", "-5", "9223372036854775808", "-18446744073709551617", "1" + "0".repeat(99))
        .forEach(digits -> values.add(new BigInteger(digits)));
    Stream.of("5", "1.50", "-0.10", "0.00", "1E+3", "1E+400", "-0.12345678901234567890123456789")
        .forEach(digits -> values.add(new BigDecimal(digits)));
    Stream.<Data>of(
            json -> json.writeNumber("12.50"),
            json -> json.writeNumber("12".toCharArray(), 0, 2),
            json -> json.writeRawValue(" [0.1, {}] "),
            json -> json.writeRawUTF8String("a\\n".getBytes(UTF_8), 0, 3),
            json -> json.writeString(new StringReader("abc"), -1),
            json -> json.writeBinary(new ByteArrayInputStream(BYTES), -1),
            json -> json.writeBinary(Base64Variants.MODIFIED_FOR_URL, BYTES, 1, 4),
            json -> json.writeStartArray(BYTES, 5).writeNull().writeEndArray(),
            json -> json.writePOJO(Map.of(1, new BigDecimal("2"))),
            json -> json.writeTree(JsonMapper.shared().valueToTree(List.of(BYTES, 0.1f, "\ud83d"))))
        .forEach(data -> values.add(new Custom(data)));
    return values;
  }

  static Stream<Named<Consumer<JsonMapper.Builder>>> settings() {
    return Stream.of(
        Named.of("defaults", json -> {}),
        Named.of(
            "big numbers",
            json ->
                json.enable(
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                        DeserializationFeature.USE_BIG_INTEGER_FOR_INTS)
                    .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)),
        Named.of(
            "other forms",
            json ->
                json.defaultBase64Variant(Base64Variants.MODIFIED_FOR_URL)
                    .enable(SerializationFeature.INDENT_OUTPUT)
                    .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
                    .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                    .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                    .enable(
                        DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS,
                        DateTimeFeature.WRITE_DURATIONS_AS_TIMESTAMPS)));
  }

  @ParameterizedTest
  @MethodSource("settings")
  void everyValueIsReadAlikeAsEveryType(Consumer<JsonMapper.Builder> settings) {
    Wire json = Wire.of(Encoding.JSON, settings);
    Wire cbor = Wire.of(Encoding.CBOR, settings);
    List<String> differences = new ArrayList<>();
    for (Object value : values()) {
      for (boolean isBuffered : new boolean[] {false, true}) {
        Object sent = isBuffered ? new Late(value, "late") : value;
        byte[] inJson = json.write(sent);
        byte[] inCbor = cbor.write(sent);
        for (Type type : TYPES) {
          Type read =
              isBuffered
                  ? json.format()
                      .mapper()
                      .getTypeFactory()
                      .constructParametricType(LateReader.class, (Class<?>) type)
                  : type;
          String expected = outcome(json, inJson, read);
          String actual = outcome(cbor, inCbor, read);
          if (type == Object.class) {
            assertThat(expected).isNotEqualTo(REFUSED);
          }
          // JSON takes the word NaN for Base64.
          boolean isJunk = type == byte[].class && value instanceof Number;
          if (!actual.equals(expected) && !(isJunk && actual.equals(REFUSED))) {
            differences.add(
                "%n%.40s as %s: %.60s, not %.60s"
                    .formatted(describe(value), read.getTypeName(), actual, expected));
          }
        }
      }
    }

    assertThat(differences).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void untypedValuesArriveAsTheirJson(Encoding encoding) {
    List<Object> sent = List.of(BYTES, 0.1f, Double.NaN, BigInteger.TEN, new BigDecimal("1.50"));
    Wire wire = Wire.of(encoding, json -> {});

    assertThat(wire.send(sent, Object.class)).isEqualTo(List.of("+/8APgc=", 0.1, "NaN", 10, 1.5));
    assertThat(wire.show(sent)).isEqualTo("[\"+/8APgc=\",0.1,\"NaN\",10,1.50]");
  }

  @ParameterizedTest
  @EnumSource
  void theUsersStreamFeaturesApply(Encoding encoding) {
    byte[] twice = Wire.of(encoding, json -> {}).writeJson("{\"a\":1,\"a\":2}");
    Wire strict =
        Wire.of(encoding, json -> json.enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION));

    assertThatThrownBy(() -> strict.read(twice, Object.class)).hasMessageContaining("Duplicate");
  }

  @Test
  void rawTextThatIsNoValueIsRefusedInCbor() {
    Wire cbor = Wire.of(Encoding.CBOR, json -> {});

    assertThatThrownBy(() -> cbor.write(new Custom(json -> json.writeRaw("1"))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("call writeRawValue");
    assertThatThrownBy(() -> cbor.write(new Raw("1 2"))).hasMessageContaining("more than one");
    assertThatThrownBy(() -> cbor.write(new Raw(" "))).hasMessageContaining("empty");
  }

  private static String outcome(Wire wire, byte[] reply, Type type) {
    try {
      return describe(wire.read(reply, type));
    } catch (JacksonException e) {
      return REFUSED;
    }
  }

  /** Shows the class of each part too, so that 1 differs from 1L. */
  private static String describe(Object value) {
    if (value instanceof LateReader<?> late) {
      return describe(late.value());
    }
    if (value instanceof Tree tree) {
      return describe(tree.node());
    }
    if (value instanceof Packed packed) {
      return describe(packed.vector());
    }
    if (value instanceof Map<?, ?> map) {
      return describe(List.copyOf(map.keySet())) + describe(new ArrayList<>(map.values()));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(SameValuesTest::describe).toList().toString();
    }
    if (value instanceof JsonNode node && node.isContainer()) {
      return node.propertyNames() + describe(List.copyOf(node.values()));
    }
    return value == null
        ? "null"
        : value.getClass().getSimpleName() + Arrays.deepToString(new Object[] {value});
  }
}
