package dev.podrpc.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.wire.Wire;
import java.io.Serializable;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import javax.xml.datatype.DatatypeFactory;
import javax.xml.namespace.QName;
import tools.jackson.core.type.TypeReference;

/** A value of each class of the JDK that arrives whole. As a program, it is their receiver. */
final class JdkSamples {
  record Sample(Type type, Object value) {}

  private JdkSamples() {}

  /** Those that also arrive whole with 0.2.0. */
  @SuppressWarnings({"JdkObsolete", "UnnecessaryStringBuilder"}) // They are the samples.
  static List<Sample> released() throws Exception {
    Instant instant = Instant.parse("2030-01-02T23:04:05.123456789Z");
    List<Sample> samples = new ArrayList<>();
    for (Object value :
        List.of(
            true,
            (byte) -3,
            'é',
            (short) 300,
            1234567,
            Long.MAX_VALUE,
            0.1f,
            1234.5678,
            "Iı",
            new StringBuffer("a"),
            new StringBuilder("b"),
            String.class,
            new BigDecimal("1234.500"),
            BigInteger.TEN.pow(30),
            RoundingMode.HALF_UP,
            URI.create("urn:a:b%20c"),
            Timestamp.from(instant.truncatedTo(ChronoUnit.MILLIS)),
            Timestamp.from(Instant.EPOCH),
            Duration.ofNanos(-1_500_000_001),
            instant,
            LocalDate.of(2030, 1, 2),
            LocalDateTime.of(2030, 1, 2, 3, 4, 5, 6),
            LocalTime.of(3, 4, 5, 6),
            MonthDay.of(2, 29),
            OffsetDateTime.parse("2030-01-02T03:04:05.000000006+05:45"),
            OffsetTime.parse("03:04:05-03:30"),
            Period.of(1, 14, -3),
            Year.of(2030),
            YearMonth.of(2030, 1),
            Month.JANUARY,
            DayOfWeek.FRIDAY,
            ChronoUnit.HALF_DAYS,
            ZoneOffset.ofHours(-3),
            new BitSet(),
            Currency.getInstance("CHF"),
            Date.from(instant),
            Locale.ROOT,
            Locale.CANADA_FRENCH,
            Locale.forLanguageTag("zh-Hant-TW"),
            Locale.forLanguageTag("de-DE-u-co-phonebk"),
            new UUID(1, 2),
            OptionalDouble.of(1.5),
            OptionalInt.of(1),
            OptionalLong.empty(),
            new AtomicBoolean(true),
            new AtomicInteger(7),
            new AtomicLong(8),
            new QName("urn:a", "b"))) {
      samples.add(new Sample(value.getClass(), value));
    }
    samples.addAll(
        List.of(
            new Sample(Serializable.class, "a"),
            new Sample(CharSequence.class, "a"),
            new Sample(Number.class, 1.5),
            new Sample(Iterable.class, List.of("a")),
            new Sample(
                new TypeReference<Map.Entry<String, String>>() {}.getType(), Map.entry("a", "b")),
            new Sample(URL.class, URI.create("file:/a?b#c").toURL()),
            new Sample(ByteBuffer.class, ByteBuffer.wrap(new byte[] {1, 2})),
            new Sample(Charset.class, UTF_8),
            new Sample(ZoneId.class, ZoneId.of("Europe/Paris")),
            new Sample(TimeZone.class, TimeZone.getTimeZone("Europe/Paris")),
            new Sample(
                javax.xml.datatype.Duration.class,
                DatatypeFactory.newInstance().newDuration("P1Y2DT3.5S"))));
    return samples;
  }

  static List<Sample> all() throws Exception {
    List<Sample> samples = released();
    samples.add(new Sample(BitSet.class, BitSet.valueOf(new long[] {5, 0, 1L << 63})));
    for (String time :
        List.of(
            "2030-01-02T23:04:05.123456Z",
            "2030-01-02T23:04:05.000000001Z",
            "1969-12-31T23:59:59.999999Z",
            "1500-01-01T00:00:00.000001Z")) {
      samples.add(new Sample(Timestamp.class, Timestamp.from(Instant.parse(time))));
    }
    return samples;
  }

  /**
   * Reads a file with a reply in hex for each sample and encoding, and prints those that have
   * changed.
   */
  public static void main(String[] arguments) throws Exception {
    Wire wire = Wire.of(Encoding.JSON, builder -> {});
    List<String> lines = Files.readAllLines(Path.of(arguments[0]));
    List<Sample> samples = all();
    for (int i = 0; i < lines.size(); i++) {
      Sample sample = samples.get(i % samples.size());
      Object sent = sample.value();
      Object read = wire.read(HexFormat.of().parseHex(lines.get(i)), sample.type());
      boolean hasEquals =
          sent.getClass().getMethod("equals", Object.class).getDeclaringClass() != Object.class;
      if (!(hasEquals ? sent.equals(read) : sent.toString().equals(read.toString()))) {
        System.out.println(sent + " arrived as " + read);
      }
    }
    System.out.println("read " + lines.size());
  }
}
