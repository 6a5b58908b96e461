package dev.podrpc.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.json.JdkSamples.Sample;
import dev.podrpc.internal.json.ValueAudit.Flaw;
import dev.podrpc.internal.wire.Wire;
import java.io.InputStream;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitable;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.util.TokenBuffer;

/** A value class of the JDK arrives whole, or is reported at the start. */
class JdkValuesTest {
  private static final JsonMapper MAPPER = Mappers.create(1 << 20, 500, builder -> {});
  private static final Timestamp MICROS =
      Timestamp.from(Instant.parse("2030-01-02T03:04:05.123456Z"));

  @Test
  void valuesArriveWholeInAnotherZoneAndLocale(@TempDir Path folder) throws Exception {
    List<String> sent = new ArrayList<>();
    for (Encoding encoding : Encoding.values()) {
      Wire wire = Wire.of(encoding, MAPPER);
      JdkSamples.all()
          .forEach(sample -> sent.add(HexFormat.of().formatHex(wire.write(sample.value()))));
    }
    Process receiver =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.timezone=America/St_Johns",
                "-Duser.language=th",
                "-Duser.country=TH",
                "-Duser.variant=TH",
                "-cp",
                System.getProperty("java.class.path"),
                JdkSamples.class.getName(),
                Files.write(folder.resolve("sent"), sent).toString())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(receiver.getInputStream().readAllBytes(), UTF_8).lines())
        .containsExactly("read " + sent.size());
  }

  @Test
  void classesThatArriveWholeAreNotReported() throws Exception {
    for (Sample sample : JdkSamples.all()) {
      assertThat(writing(MAPPER, sample.type())).isNull();
      assertThat(reading(MAPPER, sample.type())).isNull();
    }
  }

  /** The released 0.2.0 wrote the file. */
  @ParameterizedTest
  @EnumSource
  void valuesThatUsedToArriveWholeKeepTheirJson(Encoding encoding) throws Exception {
    try (InputStream pinned = getClass().getResourceAsStream("jdk-values-0.2.0.jsonl")) {
      assertThat(
              JdkSamples.released().stream()
                  .map(Sample::value)
                  .map(Wire.of(encoding, MAPPER)::show))
          .containsExactlyElementsOf(new String(pinned.readAllBytes(), UTF_8).lines().toList());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java.io.File",
        "java.lang.Throwable",
        "java.math.MathContext",
        "java.net.HttpCookie",
        "java.net.InetAddress",
        "java.net.InetSocketAddress",
        "java.nio.IntBuffer",
        "java.nio.file.Path",
        "java.nio.file.attribute.FileTime",
        "java.security.KeyPair",
        "java.security.PublicKey",
        "java.security.cert.X509Certificate",
        "java.sql.Blob",
        "java.sql.Date",
        "java.sql.Time",
        "java.text.DecimalFormat",
        "java.text.SimpleDateFormat",
        "java.time.Clock",
        "java.time.ZonedDateTime",
        "java.time.chrono.HijrahDate",
        "java.time.chrono.JapaneseDate",
        "java.time.temporal.ValueRange",
        "java.time.zone.ZoneRules",
        "java.util.Calendar",
        "java.util.GregorianCalendar",
        "java.util.IntSummaryStatistics",
        "java.util.SimpleTimeZone",
        "java.util.concurrent.atomic.AtomicIntegerArray",
        "java.util.concurrent.atomic.LongAdder",
        "java.util.regex.Pattern",
        "javax.crypto.spec.SecretKeySpec",
        "javax.security.auth.x500.X500Principal",
        "javax.xml.datatype.XMLGregorianCalendar"
      })
  void otherClassesAreReportedOnBothSides(String name) throws Exception {
    assertThat(writing(MAPPER, Class.forName(name)).text()).startsWith(name + " ");
    assertThat(reading(MAPPER, Class.forName(name)).text()).startsWith(name + " ");
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        java.io.File.class,
        Path.class,
        java.net.InetAddress.class,
        java.sql.Date.class,
        java.sql.Time.class,
        ZonedDateTime.class,
        Calendar.class,
        Pattern.class,
        RuntimeException.class,
        StackTraceElement.class,
        Comparable.class
      })
  void classesOfWhichSomeValuesArriveAreReportedButNotRefused(Class<?> type) {
    assertThat(writing(MAPPER, type).isSilent()).isFalse();
    assertThat(reading(MAPPER, type).isSilent()).isFalse();
  }

  record Nested(
      Optional<List<Calendar>> days,
      Map<ZonedDateTime, String> byTime,
      Iterable<Pattern> patterns,
      StringJoiner words) {}

  @Test
  void everyClassIsReportedAtAnyDepthAndAWarningHidesNoRefusal() {
    Flaw flaw = writing(MAPPER, Nested.class);

    assertThat(flaw.text())
        .startsWith("java.util.StringJoiner")
        .contains("Calendar loses", "ZonedDateTime keeps", "Pattern loses");
    assertThat(flaw.isSilent()).isTrue();
  }

  record Meeting(
      @JsonFormat(with = JsonFormat.Feature.WRITE_DATES_WITH_ZONE_ID) ZonedDateTime at) {}

  @ParameterizedTest
  @EnumSource
  void aZonedDateTimeIsNotReportedOnceItsRegionIsSent(Encoding encoding) {
    JsonMapper mapper =
        Mappers.create(1 << 20, 500, json -> json.enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID));
    ZonedDateTime paris = ZonedDateTime.parse("2030-01-02T03:04+01:00[Europe/Paris]");

    assertThat(writing(mapper, ZonedDateTime.class)).isNull();
    assertThat(writing(MAPPER, Meeting.class)).isNull();
    assertThat(Wire.of(encoding, mapper).send(paris, ZonedDateTime.class).getZone())
        .isEqualTo(paris.getZone());
  }

  @ParameterizedTest
  @EnumSource
  void aUsersSerializerIsUsedAndEndsTheReport(Encoding encoding) {
    ValueSerializer<Object> mine =
        new ValueSerializer<>() {
          @Override
          public void serialize(Object value, JsonGenerator json, SerializationContext context) {
            json.writeString("mine");
          }
        };
    SimpleModule module =
        new SimpleModule()
            .addSerializer(StringJoiner.class, mine)
            .addSerializer(BitSet.class, mine)
            .addSerializer(Timestamp.class, mine);
    JsonMapper mapper = Mappers.create(1 << 20, 500, json -> json.addModule(module));

    assertThat(writing(mapper, StringJoiner.class)).isNull();
    assertThat(Wire.of(encoding, mapper).show(List.of(new BitSet(), MICROS)))
        .isEqualTo("[\"mine\",\"mine\"]");
  }

  record Times(
      Timestamp plain,
      @JsonFormat(shape = JsonFormat.Shape.NUMBER) Timestamp number,
      @JsonFormat(pattern = "yyyy-MM-dd'T'HH:mm:ss.SSSSSS") Timestamp text) {}

  @ParameterizedTest
  @EnumSource
  void aTimestampKeepsItsMicrosecondsUnlessItsFieldDeclaresAFormat(Encoding encoding) {
    Wire wire = Wire.of(encoding, MAPPER);
    Times times = new Times(MICROS, MICROS, MICROS);
    Timestamp millis = new Timestamp(MICROS.getTime());

    assertThat(wire.show(times))
        .isEqualTo(
            "{\"plain\":\"2030-01-02T03:04:05.123456Z\",\"number\":1893553445123,\"text\":\"2030-01-02T03:04:05.000123\"}");
    assertThat(wire.send(times, Times.class)).isEqualTo(new Times(MICROS, millis, millis));
  }

  @ParameterizedTest
  @EnumSource
  void aBitSetWhoseBitsWereNotSentIsAnError(Encoding encoding) {
    assertThatThrownBy(() -> Wire.of(encoding, MAPPER).readJson("{\"empty\":false}", BitSet.class))
        .hasMessageContaining("its bits were not sent");
  }

  @Test
  void aBitSetIsBase64InJsonAndBytesInABinaryFormat() {
    BitSet bits = BitSet.valueOf(new byte[] {5});
    try (TokenBuffer tokens = TokenBuffer.forGeneration()) {
      MAPPER.writeValue(tokens, bits);

      assertThat(MAPPER.readValue(tokens.asParser(), BitSet.class)).isEqualTo(bits);
    }
    assertThat(MAPPER.writeValueAsString(bits)).isEqualTo("{\"empty\":false,\"bits\":\"BQ==\"}");
  }

  @Test
  void aBitSetDescribesItsFields() {
    List<String> fields = new ArrayList<>();
    MAPPER.acceptJsonFormatVisitor(
        BitSet.class,
        new JsonFormatVisitorWrapper.Base() {
          @Override
          public JsonObjectFormatVisitor expectObjectFormat(JavaType type) {
            return new JsonObjectFormatVisitor.Base(getContext()) {
              @Override
              public void optionalProperty(String name, JsonFormatVisitable writer, JavaType type) {
                fields.add(name + " " + type.getRawClass().getSimpleName());
              }
            };
          }
        });

    assertThat(fields).containsExactly("empty boolean", "bits byte[]");
  }

  private static Flaw writing(JsonMapper mapper, Type type) {
    return ValueAudit.ofWriting(mapper, mapper.constructType(type));
  }

  private static Flaw reading(JsonMapper mapper, Type type) {
    return ValueAudit.ofReading(mapper, mapper.constructType(type));
  }
}
