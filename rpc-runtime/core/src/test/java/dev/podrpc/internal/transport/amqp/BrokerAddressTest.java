package dev.podrpc.internal.transport.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokerAddressTest {
  @Test
  void urisAreReadAsPeopleWriteThem() {
    assertThat(BrokerAddress.parse("amqp://rabbit_mq"))
        .isEqualTo(new BrokerAddress(false, "guest", "guest", "rabbit_mq", 5672, "/"));
    assertThat(BrokerAddress.parse(" AMQPS://u:p@host/\n"))
        .isEqualTo(new BrokerAddress(true, "u", "p", "host", 5671, "/"));
    assertThat(BrokerAddress.parse("amqp://u%40x:p+q%2F:@r@[::1]:1/a%2Fb?heartbeat=9"))
        .isEqualTo(new BrokerAddress(false, "u@x", "p+q/:@r", "[::1]", 1, "a/b"));
    assertThat(BrokerAddress.parse("amqp://host/%2F").virtualHost()).isEqualTo("/");
    assertThat(BrokerAddress.parse("amqp://host//").virtualHost()).isEqualTo("/");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://u:s3cret@host",
        "amqp://u:s3cret/@host",
        "amqp://u:s3cret%zz@host",
        "amqp://u:s3cret#@host",
        "amqp://u:12/s3cret@host",
        "amqp://u:12?s3cret@host",
        "amqp://u:s3cret@host:99999",
        "amqp://u:s3cret@"
      })
  void aBadUriIsRefusedWithoutShowingItsPassword(String uri) {
    assertThatThrownBy(() -> BrokerAddress.parse(uri))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }

  @Test
  void aNodeIsShownWithoutItsPassword() {
    assertThat(BrokerAddress.parse("amqps://u:s3cret@host/prod"))
        .hasToString("amqps://host:5671/prod");
  }
}
