package dev.podrpc.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.json.Mappers;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CBOR as other programs write it, and the limits on it. */
class CborTest {
  private static final Wire CBOR = Wire.of(Encoding.CBOR, json -> {});
  private static final HexFormat HEX = HexFormat.of();
  private static final String STATUS_CODE = "6b7374617475735f636f6465";
  private static final String DATA = "6464617461";

  /** A reply of a definite length, with its data first. */
  private static byte[] reply(String data) {
    return HEX.parseHex("a2" + DATA + data + STATUS_CODE + "18c8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1b0000000000000001       | 1
          1bffffffffffffffff       | 18446744073709551615
          3bffffffffffffffff       | -18446744073709551616
          c2420001                 | 1
          c349010000000000000000   | -18446744073709551617
          c48221196ab3             | 273.15
          f93e00                   | 1.5
          f93555                   | 0.333251953125
          f98000                   | -0.0
          f97c00                   | "Infinity"
          fa3dcccccd               | 0.1
          fb3ff199999999999a       | 1.1
          60                       | ""
          7f62c3a9606161ff         | "éa"
          43010203                 | "AQID"
          5f4101420203ff           | "AQID"
          80                       | []
          82019f80f7ff             | [1,[[],null]]
          a2010220bfff             | {"1":2,"-1":{}}
          a17f61616162ff4100       | {"ab":"AA=="}
          d9d9f7d901028101         | [1]
          """)
  void eachFormIsReadAsItsJsonIs(String cbor, String json) {
    Object expected = Wire.of(Encoding.JSON, builder -> {}).readJson(json, Object.class);

    assertThat(CBOR.read(reply(cbor), Object.class)).isEqualTo(expected);
    assertThat(CBOR.format().readReply(reply(cbor)).data()).hasToString(json);
  }

  @Test
  void theUsualTagsAndBase64TextAreReadAsTheirTypes() {
    assertThat(CBOR.read(reply("c11a514b67b0"), Instant.class))
        .isEqualTo(Instant.parse("2013-03-21T20:04:00Z"));
    assertThat(CBOR.read(reply("d82550" + "00".repeat(15) + "07"), UUID.class))
        .isEqualTo(new UUID(0, 7));
    assertThat(CBOR.read(reply("6441514944"), byte[].class)).isEqualTo(new byte[] {1, 2, 3});
  }

  @Test
  void aPartIsCutIntoItsItemsWhateverTheirForms() {
    String head = "d9d9f7a3" + STATUS_CODE + "18ce" + text("data_type") + text("podrpc_stream");
    String items =
        "87" + "4101" + "7f6161ff" + "c11a00000005" + "8101" + "f97e00" + "c482200f" + "6162";
    String data = DATA + "a2" + text("items") + items + text("first") + "00";

    assertThat(CBOR.format().readPart(HEX.parseHex(head + data)).items())
        .map(Slice::toString)
        .containsExactly("\"AQ==\"", "\"a\"", "5", "[1]", "\"NaN\"", "1.5", "\"b\"");
  }

  @ParameterizedTest
  @CsvSource({
    "5a7fffffff00, goes past the end",
    "7bffffffffffffffff, goes past the end",
    "9a7fffffff, goes past the end",
    "bb0000000100000000, goes past the end",
    "5f5a7fffffffff, goes past the end",
    "9f, ends within a value",
    "7f4100ff, chunk of another type",
    "62c328, not UTF-8",
    "61c3, not UTF-8",
    "ff, no value starts with 0xff",
    "1c, no value starts with 0x1c",
    "f0, simple value 16",
    "c6c6c6c6c6c6c6c6c600, more than 8 tags",
    "d901008263616263d81900, tag 256",
    "d8554400000000, tag 85",
    "00616100, goes on after its envelope"
  })
  void whatIsBrokenIsRefusedWithItsCause(String data, String cause) {
    assertThatThrownBy(() -> CBOR.format().readReply(reply(data)))
        .isInstanceOf(WireException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @EnumSource
  void theDepthHasTheSameLimitInReadingAndWriting(Encoding encoding) {
    Wire wide = Wire.of(encoding, json -> {});
    Wire narrow = Wire.of(encoding, Mappers.create(4096, 4, json -> {}));
    Object deepest = List.of(Map.of("a", List.of()));

    assertThat(narrow.send(deepest, Object.class)).isEqualTo(deepest);
    assertThatThrownBy(() -> narrow.write(List.of(deepest)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("nesting depth");
    assertThatThrownBy(() -> narrow.read(wide.write(List.of(deepest)), Object.class))
        .isInstanceOf(WireException.class)
        .hasMessageContaining("nesting depth");
  }

  @Test
  void theLargestMessageIsWrittenAndOneByteMoreIsNot() {
    int overhead = CBOR.write(new byte[100_000]).length - 100_000;

    assertThat(CBOR.write(new byte[Wire.MAX_BYTES - overhead])).hasSize(Wire.MAX_BYTES);
    assertThatThrownBy(() -> CBOR.write(new byte[Wire.MAX_BYTES - overhead + 1]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("maxMessageBytes");
  }

  @ParameterizedTest
  @ValueSource(ints = {8191, 8192, 65_535, 65_536, 300_000})
  void bytesTravelAsTheyAreWhereverTheyStand(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    byte[][] several = {bytes, {1}, Arrays.copyOf(bytes, length + 1), {}};

    assertThat(CBOR.write(bytes).length).isLessThan(length + 64);
    assertThat(CBOR.send(bytes, byte[].class)).isEqualTo(bytes);
    assertThat(CBOR.send(several, byte[][].class)).isDeepEqualTo(several);
  }

  @Test
  void aFloatTakesFiveBytes() {
    assertThat(CBOR.write(new float[1536])).hasSize(CBOR.write(new float[0]).length + 5 * 1536);
  }

  private static String text(String ascii) {
    return HEX.toHexDigits((byte) (0x60 + ascii.length())) + HEX.formatHex(ascii.getBytes(UTF_8));
  }
}
