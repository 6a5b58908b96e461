package dev.podrpc.internal.json;

import static com.fasterxml.jackson.annotation.JsonTypeInfo.Id.CLASS;
import static com.fasterxml.jackson.annotation.JsonTypeInfo.Id.DEDUCTION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.wire.Wire;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.json.JsonMapper;

/** A subtype can be deduced from its fields, and can never be chosen by its class name. */
@ParameterizedClass
@EnumSource(Encoding.class)
class DeductionTest {
  private static final JsonMapper MAPPER = Mappers.create(1 << 20, 500, builder -> {});

  private final Wire wire;

  DeductionTest(Encoding encoding) {
    wire = Wire.of(encoding, MAPPER);
  }

  @JsonTypeInfo(use = DEDUCTION)
  @JsonSubTypes({@JsonSubTypes.Type(Circle.class), @JsonSubTypes.Type(Square.class)})
  interface Shape {}

  record Circle(int radius) implements Shape {}

  record Square(int sideLength) implements Shape {}

  record Undeclared(int radius) implements Shape {}

  @JsonTypeInfo(use = DEDUCTION, defaultImpl = Cash.class)
  sealed interface Payment {}

  record Cash(int amount) implements Payment {}

  record Card(int amount, String number) implements Payment {}

  record Order(
      List<Shape> shapes,
      Circle circle,
      List<Payment> payments,
      @JsonTypeInfo(use = DEDUCTION)
          @JsonSubTypes({@JsonSubTypes.Type(Circle.class), @JsonSubTypes.Type(Square.class)})
          Object anything) {}

  @Test
  void declaredSubtypesAreDeducedFromTheirFields() {
    Order order =
        new Order(
            List.of(new Circle(1), new Square(2)),
            new Circle(3),
            List.of(new Cash(4), new Card(5, "6")),
            new Square(7));

    assertThat(wire.send(order, Order.class)).isEqualTo(order);
    assertThat(wire.readJson("{\"side_length\":2}", Shape.class)).isEqualTo(new Square(2));
    assertThat(ValueAudit.ofReading(MAPPER, MAPPER.constructType(Order.class))).isNull();
    assertThat(ValueAudit.ofWriting(MAPPER, MAPPER.constructType(Order.class))).isNull();
  }

  @ParameterizedTest
  @ValueSource(classes = {Circle.class, Undeclared.class})
  void aMessageCannotNameTheClass(Class<?> named) {
    String value = "[\"" + named.getName() + "\",{\"radius\":1}]";

    assertThatThrownBy(() -> wire.readJson(value, Shape.class))
        .hasMessageContaining("must be an object");
    assertThatThrownBy(() -> wire.readJson("{\"anything\":" + value + "}", Order.class))
        .hasMessageContaining("must be an object");
  }

  @JsonTypeInfo(use = CLASS)
  sealed interface Named {}

  record Only(int size) implements Named {}

  @Test
  void classNamesAsTypeIdsAreStillRefused() {
    String value = "{\"@class\":\"" + Only.class.getName() + "\",\"size\":1}";

    assertThatThrownBy(() -> wire.readJson(value, Named.class))
        .isInstanceOf(DatabindException.class)
        .hasMessageContaining("denied");
  }
}
