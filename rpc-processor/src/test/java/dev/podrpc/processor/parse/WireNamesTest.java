package dev.podrpc.processor.parse;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import tools.jackson.databind.PropertyNamingStrategies;

class WireNamesTest {
  @Property(tries = 5000, seed = "1")
  void aParameterIsSpeltAsJacksonSpellsAProperty(
      @ForAll
          @Chars({'a', 'b', 'I', 'D', '_', '$', '2', 'é', 'É', 'ß', '名'})
          @StringLength(min = 1, max = 7)
          String name) {
    assertThat(WireNames.snakeCase(name))
        .isEqualTo(PropertyNamingStrategies.SNAKE_CASE.nameForField(null, null, name));
  }
}
