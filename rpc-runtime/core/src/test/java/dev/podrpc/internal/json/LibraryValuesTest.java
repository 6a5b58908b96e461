package dev.podrpc.internal.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.protobuf.StringValue;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.json.ValueAudit.Flaw;
import dev.podrpc.internal.wire.Wire;
import java.util.Calendar;
import org.joda.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.datatype.guava.GuavaModule;
import tools.jackson.datatype.joda.JodaModule;

/** A class that needs a Jackson module is reported until the module is registered. */
class LibraryValuesTest {
  private static final JsonMapper PLAIN = Mappers.create(1 << 20, 500, builder -> {});
  private static final JsonMapper WITH_MODULES =
      Mappers.create(
          1 << 20, 500, json -> json.addModules(new GuavaModule(), new JodaModule(), protobuf()));

  @ParameterizedTest
  @CsvSource({
    "com.google.common.collect.ArrayListMultimap, jackson-datatype-guava",
    "com.google.common.collect.Multimap, jackson-datatype-guava",
    "com.google.common.collect.ImmutableList, jackson-datatype-guava",
    "com.google.common.collect.ImmutableMap, jackson-datatype-guava",
    "com.google.common.collect.HashBasedTable, jackson-datatype-guava",
    "com.google.common.collect.Range, jackson-datatype-guava",
    "com.google.common.base.Optional, jackson-datatype-guava",
    "com.google.protobuf.StringValue, jackson-datatype-protobuf",
    "com.google.protobuf.ByteString, jackson-datatype-protobuf",
    "org.joda.time.DateTime, jackson-datatype-joda",
    "org.eclipse.collections.api.list.ImmutableList, jackson-datatype-eclipse-collections",
    "org.eclipse.collections.api.list.MutableList, jackson-datatype-eclipse-collections",
    "io.vavr.collection.List, vavr-jackson",
    "io.vavr.control.Option, vavr-jackson"
  })
  void theReportNamesTheModule(Class<?> type, String module) {
    assertThat(reading(PLAIN, type).text())
        .startsWith(type.getName() + " needs a Jackson module")
        .contains(module)
        .doesNotContain("UnknownFieldSet");
  }

  @ParameterizedTest
  @ValueSource(classes = {ArrayListMultimap.class, Multimap.class, StringValue.class})
  void aSenderThatWouldLoseTheContentsIsRefused(Class<?> type) {
    Flaw flaw = writing(PLAIN, type);

    assertThat(flaw.text()).startsWith(type.getName() + " needs a Jackson module");
    assertThat(flaw.isSilent()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void anImmutableListCanStillBeSentWithoutTheModule(Encoding encoding) {
    assertThat(writing(PLAIN, ImmutableList.class)).isNull();
    assertThat(Wire.of(encoding, PLAIN).show(ImmutableList.of("a"))).isEqualTo("[\"a\"]");
  }

  record Parcel(
      ArrayListMultimap<String, Integer> counts,
      ImmutableList<String> names,
      ImmutableMap<String, Long> sizes,
      Range<Integer> range,
      LocalDate day,
      StringValue message) {}

  @ParameterizedTest
  @EnumSource
  void withItsModuleAValueArrivesWholeAndNothingIsReported(Encoding encoding) {
    ArrayListMultimap<String, Integer> counts = ArrayListMultimap.create();
    counts.putAll("a", ImmutableList.of(1, 2));
    Parcel parcel =
        new Parcel(
            counts,
            ImmutableList.of("b"),
            ImmutableMap.of("c", 3L),
            Range.closedOpen(1, 5),
            new LocalDate(2030, 1, 2),
            StringValue.of("d"));

    assertThat(writing(WITH_MODULES, Parcel.class)).isNull();
    assertThat(reading(WITH_MODULES, Parcel.class)).isNull();
    assertThat(Wire.of(encoding, WITH_MODULES).send(parcel, Parcel.class)).isEqualTo(parcel);
  }

  record Diary(Multimap<String, Calendar> days) {}

  @Test
  void theElementsOfAModulesCollectionAreStillChecked() {
    assertThat(writing(WITH_MODULES, Diary.class).text()).startsWith("java.util.Calendar");
  }

  private static SimpleModule protobuf() {
    return new SimpleModule("protobuf")
        .addSerializer(
            StringValue.class,
            new ValueSerializer<StringValue>() {
              @Override
              public void serialize(
                  StringValue value, JsonGenerator json, SerializationContext context) {
                json.writeString(value.getValue());
              }
            })
        .addDeserializer(
            StringValue.class,
            new ValueDeserializer<StringValue>() {
              @Override
              public StringValue deserialize(JsonParser parser, DeserializationContext context) {
                return StringValue.of(parser.getString());
              }
            });
  }

  private static Flaw writing(JsonMapper mapper, Class<?> type) {
    return ValueAudit.ofWriting(mapper, mapper.constructType(type));
  }

  private static Flaw reading(JsonMapper mapper, Class<?> type) {
    return ValueAudit.ofReading(mapper, mapper.constructType(type));
  }
}
