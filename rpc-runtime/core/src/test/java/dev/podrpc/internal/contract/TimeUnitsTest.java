package dev.podrpc.internal.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.podrpc.annotation.Encoding;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Encoding.class)
class TimeUnitsTest {
  private final Codecs codecs;

  TimeUnitsTest(Encoding encoding) {
    codecs = new Codecs(encoding);
  }

  record Bare(Duration ringTime, Instant at) {}

  record Declared(
      @JsonFormat(shape = JsonFormat.Shape.NUMBER_INT, pattern = "NANOS") Duration ringTime,
      @JsonFormat(without = JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS) Instant at) {}

  @Test
  void aNumberWithNoUnitIsAnErrorThatSaysHowToDeclareOne() {
    assertThatThrownBy(() -> codecs.result(Bare.class, "{'ring_time':1500000000}"))
        .hasMessageContainingAll("ring_time", "NANOS");
    assertThatThrownBy(() -> codecs.result(Bare.class, "{'at':1700000000000}"))
        .hasMessageContainingAll("\"at\"", "milliseconds");
  }

  @Test
  void aDeclaredUnitIsUsed() {
    assertThat(codecs.result(Declared.class, "{'ring_time':1500000000,'at':1700000000000}"))
        .isEqualTo(new Declared(Duration.ofMillis(1500), Instant.ofEpochSecond(1_700_000_000)));
  }
}
