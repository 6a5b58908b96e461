package dev.podrpc.internal.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.wire.WireException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Year;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(Encoding.class)
class LongNumbersTest {
  private final Codecs codecs;

  LongNumbersTest(Encoding encoding) {
    codecs = new Codecs(encoding);
  }

  private static final String DIGITS = "1".repeat(1_000_000);

  /** The refusal comes from a check of the length, so no conversion was tried. */
  @ParameterizedTest
  @ValueSource(
      classes = {
        byte.class,
        Byte.class,
        short.class,
        int.class,
        long.class,
        float.class,
        double.class,
        BigDecimal.class,
        BigInteger.class,
        Number.class,
        AtomicLong.class,
        Instant.class,
        Duration.class,
        OffsetDateTime.class,
        LocalDate.class,
        Year.class
      })
  void aMillionDigitsAreRefusedForTheirLength(Class<?> type) {
    // Writing a million digits as a CBOR number would itself take long.
    String number = codecs.encoding() == Encoding.JSON ? DIGITS : DIGITS.substring(0, 2500);
    for (String json : List.of("'" + DIGITS + "'", "'" + DIGITS + ".5'", number)) {
      assertThatThrownBy(() -> codecs.result(type, json))
          .isInstanceOf(WireException.class)
          .hasMessageMatching(
              "(?s).*(at most 1000 characters|exceeds the maximum allowed \\(1000).*");
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {byte[].class, int[].class, long[].class, double[].class, float[].class})
  void soAreAMillionDigitsInAnArray(Class<?> type) {
    assertThatThrownBy(() -> codecs.result(type, "['" + DIGITS + "']"))
        .isInstanceOf(WireException.class);
  }

  @ParameterizedTest
  @ValueSource(classes = {byte.class, long.class, BigInteger.class, Instant.class, Duration.class})
  void aHugeExponentIsNeverWrittenOut(Class<?> type) {
    assertThatThrownBy(() -> codecs.result(type, "'1e999999999'"))
        .isInstanceOf(WireException.class);
  }
}
