package dev.podrpc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No runtime is built, so no host is resolved or connected to. */
class ClaimLogOptionTest {
  @ParameterizedTest
  @CsvSource({
    "b-1.mq.us-east-1.amazonaws.com, false",
    "b-1.mq.cn-north-1.amazonaws.com.cn, false",
    "B-1.MQ.eu-west-2.on.aws., false",
    "ec2-1.compute-1.amazonaws.com, true",
    "b-1.mq.us-east-1.amazonaws.com.example, true",
    "rabbit.mq.svc.cluster.local, true"
  })
  void theClaimLogIsOffByDefaultOnlyForAmazonMq(String host, boolean isOn) {
    RpcRuntime.Builder builder = RpcRuntime.builder("test").uri("amqps://" + host);

    assertThat(builder.brokerOptions().claimLog()).isEqualTo(isOn);
    assertThat(builder.claimLog(!isOn).brokerOptions().claimLog()).isEqualTo(!isOn);
  }
}
