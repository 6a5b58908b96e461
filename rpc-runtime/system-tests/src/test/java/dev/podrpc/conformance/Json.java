package dev.podrpc.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Type;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.regex.Pattern;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** The tests' own JSON, which has none of the runtime's rules. */
final class Json {
  static final JsonMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .build();

  private static final Pattern TIMESTAMP =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(Z|[+-][\\d:]+)");
  private static final DateTimeFormatter ANY_OFFSET =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendPattern("[XXX][XX]")
          .toFormatter();

  private Json() {}

  /** Reads JSON in which {@code '} stands for {@code "}. */
  static JsonNode of(String text) {
    return MAPPER.readTree(text.replace('\'', '"'));
  }

  /** A value as it would be parsed from its text, so that numbers compare by value. */
  static JsonNode tree(Object value) {
    return MAPPER.readTree(MAPPER.writeValueAsString(value));
  }

  static Object bind(JsonNode json, Type type) {
    return MAPPER.treeToValue(json, MAPPER.constructType(type));
  }

  /** Objects may have more fields than are expected, and timestamps are compared as instants. */
  static void assertHolds(JsonNode actual, JsonNode expected, String path) {
    if (expected.isObject()) {
      assertThat(actual.isObject()).as("%s is an object: %s", path, actual).isTrue();
      expected.forEachEntry(
          (name, value) -> assertHolds(actual.path(name), value, path + "." + name));
    } else if (expected.isArray()) {
      assertThat(actual.isArray()).as("%s is an array: %s", path, actual).isTrue();
      assertThat(actual.size()).as("the size of %s", path).isEqualTo(expected.size());
      for (int i = 0; i < expected.size(); i++) {
        assertHolds(actual.get(i), expected.get(i), path + "[" + i + "]");
      }
    } else if (expected.isString() && TIMESTAMP.matcher(expected.asString()).matches()) {
      assertThat(OffsetDateTime.parse(actual.asString(), ANY_OFFSET))
          .as(path)
          .isAtSameInstantAs(OffsetDateTime.parse(expected.asString(), ANY_OFFSET));
    } else {
      assertThat(actual.toString()).as(path).isEqualTo(expected.toString());
    }
  }
}
