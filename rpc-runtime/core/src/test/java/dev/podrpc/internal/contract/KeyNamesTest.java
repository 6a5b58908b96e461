package dev.podrpc.internal.contract;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;

class KeyNamesTest {
  @Property(seed = "1", tries = 500)
  void differentKeysGetDifferentPlainNamesThatFit(
      @ForAll @StringLength(max = 256) String start,
      @ForAll @StringLength(min = 1, max = 256) String more) {
    String one = KeyNames.pool("q", start);
    String other = KeyNames.pool("q", start + more);

    assertThat(one).isNotEqualTo(other);
    assertThat(other).matches("q\\.podrpc-pool\\.[A-Za-z0-9_~-]+").hasSizeLessThanOrEqualTo(200);
  }

  @Property(seed = "2", tries = 500)
  void aKeyThatSpellsAnotherKeysNameHasItsOwn(@ForAll @StringLength(max = 60) String key) {
    String name = KeyNames.session("q", "." + key);

    assertThat(KeyNames.session("q", name.substring("q.podrpc-key.".length()))).isNotEqualTo(name);
  }
}
