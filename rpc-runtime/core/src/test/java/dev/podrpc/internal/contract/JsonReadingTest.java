package dev.podrpc.internal.contract;

import static dev.podrpc.generated.Operation.generic;
import static dev.podrpc.generated.Operation.nullable;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.generated.Operation;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.WireException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(Encoding.class)
class JsonReadingTest {
  private final Codecs codecs;

  JsonReadingTest(Encoding encoding) {
    codecs = new Codecs(encoding);
  }

  enum Closed {
    ON
  }

  enum Open {
    @JsonProperty("on")
    ON,
    @JsonEnumDefaultValue
    OTHER
  }

  record Zeroes(
      int count,
      boolean on,
      String name,
      List<String> tags,
      Map<String, List<Integer>> groups,
      Integer boxed,
      UUID id) {}

  record Marked(
      @Nullable String name,
      @Nullable List<String> tags,
      List<@Nullable String> holes,
      Map<String, @Nullable List<String>> groups) {}

  record Typed(
      int i,
      long l,
      short s,
      byte b,
      Integer boxed,
      float f,
      double d,
      boolean on,
      Closed closed,
      Open open,
      BigInteger big,
      List<Typed> inner) {}

  record Maybe(Optional<String> text, Optional<List<String>> list) {}

  record ByClassName(@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS) Number value) {}

  static final class Bean {
    public String name;
    public List<String> tags;
    public String preset = "kept";
    private @Nullable String note = "unset";

    private String remark = "unset";

    public void setRemark(@Nullable String remark) {
      this.remark = remark;
    }

    public void setNote(String note) {
      this.note = note;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "null",
        "{'count':null,'on':null,'name':null,'tags':null,'groups':null,'boxed':null,'later':[{}]}"
      })
  void whatGoLeavesOutReadsAsZero(String data) {
    assertThat(codecs.result(Zeroes.class, data))
        .isEqualTo(new Zeroes(0, false, "", List.of(), Map.of(), null, null));
  }

  @Test
  void aNullListReadsAsEmptyAtAnyDepth() {
    assertThat(((Zeroes) codecs.result(Zeroes.class, "{'groups':{'a':null,'b':[null]}}")).groups())
        .isEqualTo(Map.of("a", List.of(), "b", Collections.singletonList(null)));
    assertThat(
            codecs.result(generic(List.class, generic(List.class, String.class)), "[null,[null]]"))
        .isEqualTo(List.of(List.of(), List.of("")));
  }

  @Test
  void whatIsMarkedNullableStaysNull() {
    assertThat(codecs.result(Marked.class, "{'holes':[null],'groups':{'a':null}}"))
        .isEqualTo(
            new Marked(
                null, null, Collections.singletonList(null), Collections.singletonMap("a", null)));
    assertThat(codecs.result(Marked.class, "{}"))
        .isEqualTo(new Marked(null, null, List.of(), Map.of()));
    assertThat(codecs.result(generic(List.class, nullable(String.class)), "[null]"))
        .isEqualTo(Collections.singletonList(null));
    assertThat(codecs.result(nullable(Zeroes.class), null)).isNull();
  }

  @Test
  void aBeanIsReadLikeARecord() {
    Bean bean = (Bean) codecs.result(Bean.class, "{'note':null,'remark':null}");

    assertThat(Arrays.asList(bean.name, bean.tags, bean.preset, bean.note, bean.remark))
        .containsExactly("", List.of(), "kept", null, null);
  }

  @Test
  void noDataIsAnEmptyObjectOrListAndNeverAScalar() {
    assertThat(codecs.result(generic(List.class, UUID.class), null)).isEqualTo(List.of());
    assertThat(codecs.result(generic(Map.class, String.class, Object.class), null))
        .isEqualTo(Map.of());
    assertThat(codecs.result(generic(Optional.class, String.class), null))
        .isEqualTo(Optional.empty());
    assertThat(codecs.result(Maybe.class, "{'text':null}"))
        .isEqualTo(new Maybe(Optional.empty(), Optional.empty()));
    for (Class<?> scalar :
        List.of(String.class, int.class, UUID.class, Instant.class, Closed.class)) {
      assertThatThrownBy(() -> codecs.result(scalar, null))
          .isInstanceOf(WireException.class)
          .hasMessageContaining("missing");
    }
  }

  @Test
  void anUnwrappedFieldThatGoLeftOutIsZero() {
    assertThat(
            codecs.result(
                Codecs.operation("GET /x").unwrap("valid").returns(boolean.class),
                "{'other':true}"))
        .isEqualTo(false);
    assertThat(
            codecs.result(
                Codecs.operation("GET /x").unwrap("count").returns(int.class),
                "{'a':{'count':1},'count':7}"))
        .isEqualTo(7);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "i | 2147483648",
        "i | 1.5",
        "i | 1e30",
        "i | 'many'",
        "l | 9223372036854775808",
        "l | 1e999999999",
        "s | 32768",
        "b | 200",
        "boxed | 0.1",
        "f | 1e60",
        "d | 1e400",
        "on | 2",
        "closed | 'OFF'",
        "closed | 0",
        "big | 0.5"
      })
  void aValueThatReadingWouldChangeIsAnErrorThatNamesItsField(String field, String value) {
    assertThatThrownBy(
            () -> codecs.result(Typed.class, "{'inner':[{'" + field + "':" + value + "}]}"))
        .isInstanceOf(WireException.class)
        .hasMessageStartingWith("field \"inner[0]." + field + "\"");
  }

  @Test
  void aWholeNumberIsReadHoweverItIsWritten() {
    Typed read =
        (Typed)
            codecs.result(
                Typed.class, "{'i':3.0,'l':9007199254740993.0,'s':1e2,'open':'added-later'}");

    assertThat(List.<Object>of(read.i(), read.l(), read.s(), read.open()))
        .containsExactly(3, 9007199254740993L, (short) 100, Open.OTHER);
  }

  static class Animal {
    @JsonProperty int legs = 4;
  }

  static class Dog extends Animal {
    @JsonProperty boolean barks = true;
  }

  @Test
  void aSubclassKeepsItsFieldsInsideAContainer() {
    Operation<?> operation =
        Codecs.operation("POST /v1")
            .field("all", generic(List.class, Animal.class))
            .field("any", generic(Optional.class, Animal.class))
            .returns(void.class);

    assertThat(codecs.request(operation, List.of(new Dog()), Optional.of(new Dog())).data())
        .hasToString(
            "{'all':[{'barks':true,'legs':4}],'any':{'barks':true,'legs':4}}".replace('\'', '"'));
  }

  @Test
  void aKeyTooLongToReadIsRefusedBeforeItIsSent() {
    Operation<?> operation =
        Codecs.operation("POST /v1")
            .body(generic(Map.class, String.class, Object.class))
            .returns(void.class);
    Map<String, Integer> longest = Map.of("é".repeat(2048), 1);

    assertThat(Codecs.arguments(operation, codecs.request(operation, longest)))
        .containsExactly(longest);
    assertThatThrownBy(() -> codecs.request(operation, Map.of("é".repeat(2049), 1)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("over 4096 bytes");
  }

  @Test
  void noTypeIsChosenByAClassName() {
    assertThatThrownBy(
            () -> codecs.result(ByClassName.class, "{'value':['java.math.BigDecimal',1]}"))
        .hasMessageContaining("denied");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'uri':'/v1/a','method':'POST','data':{'text':'é/','n':1}}",
        "{'data':{'n':1,'text':'é/'},'method':'POST','uri':'/v1/a'}",
        "\r\n{ 'uri' : '\\/v1\\/a' ,\t'method':'POST', 'd\\u0061ta' :\n { 'text' : '\\u00e9\\/' , 'n' : 1 } }\n",
        "\ufeff{'uri':'/v1/a','method':'POST','data_type':'appliation/json','request_id':null,'data':{'text':'é/','n':1}}",
        "{'extra':{'uri':'/b','data':[]},'uri':'/v1/a','method':'POST','data':{'x':{'n':2},'text':'é/','n':1}}"
      })
  void envelopesAreReadAlikeHoweverTheyAreWritten(String message) {
    Operation<?> operation =
        Codecs.operation("POST /v1/a")
            .field("text", String.class)
            .field("n", int.class)
            .returns(void.class);

    assertThat(
            Codecs.arguments(
                operation,
                Codecs.ENVELOPES.readRequest(message.replace('\'', '"').getBytes(UTF_8))))
        .containsExactly("é/", 1);
  }

  @Test
  void queriesAreReadAsOtherProgramsWriteThem() {
    UUID id = UUID.randomUUID();
    Operation<?> operation =
        Codecs.operation("GET /v1")
            .query(0, "token", String.class)
            .query(1, "size", int.class)
            .query(2, "ids", generic(Set.class, UUID.class))
            .query(3, "tags", generic(List.class, String.class))
            .query(4, "absent", String.class)
            .query(5, "since", Instant.class)
            .returns(void.class);

    Object[] read =
        Codecs.arguments(
            operation,
            new Request(
                "GET",
                "/v1?tags=a&&x&size=&token=1:2+3%2b&ids="
                    + id
                    + "%2C"
                    + id
                    + "&tags=b,c%2Cd&token=no&since=1970-01-01T01:00:00%2B01:00",
                "",
                "",
                null));

    assertThat(read)
        .containsExactly("1:2 3+", 0, Set.of(id), List.of("a", "b", "c,d"), null, Instant.EPOCH);
  }

  @Test
  void omittingEmptyValuesKeepsTheZeroUuid() {
    record Ids(@JsonInclude(JsonInclude.Include.NON_EMPTY) UUID id) {}
    UUID zero = new UUID(0, 0);
    Operation<?> operation =
        Codecs.operation("POST /v1")
            .field("id", UUID.class, JsonInclude.Include.NON_DEFAULT)
            .field("n", int.class, JsonInclude.Include.NON_DEFAULT)
            .field("s", String.class, JsonInclude.Include.NON_EMPTY)
            .field("ids", Ids.class)
            .returns(void.class);

    assertThat(codecs.request(operation, zero, 0, "", new Ids(zero)).data())
        .hasToString("{\"id\":\"%s\",\"ids\":{\"id\":\"%s\"}}", zero, zero);
  }
}
