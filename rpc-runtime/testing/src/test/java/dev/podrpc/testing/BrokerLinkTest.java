package dev.podrpc.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerLinkTest {
  @ParameterizedTest
  @ValueSource(strings = {"amqp://me:top secret@127.0.0.1:1", "amqp://me:top@secret@127.0.0.1:1"})
  void aUriWhoseLoginCannotBeReadIsRefusedWithoutItsPassword(String uri) {
    assertThatThrownBy(() -> BrokerLink.to(uri).close())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }
}
