package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcRequest;
import dev.podrpc.RpcResponse;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.Rig;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.DeserializationFeature;

class RequiredFieldsTest {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      limit=1 | {"simulate":true}       | false | 200 | 1 true
      max=2   | {"dry_run":true}        | false | 200 | 2 true
      limit=1 | {"test":true,"other":1} | false | 200 | 1 true
      limit=1 | {"other":1}             | false | 400 | simulate
      other=1 | {"simulate":true}       | false | 400 | limit
      limit=1 | {"test":true,"other":1} | true  | 400 | other
      """)
  void aPodReadsParametersAsItWouldARecord(
      String query, String data, boolean strict, int status, String reply) {
    RpcRuntime runtime =
        rig.runtime(
            "odd",
            options ->
                options.json(
                    json ->
                        json.configure(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, strict)));
    rig.serve(
        runtime,
        OddServer.bind(
            new Odd() {
              @Override
              public Everything all(Everything value) {
                return value;
              }

              @Override
              public Result<Payment> pay(Payment payment, List<String> notes) {
                return new Done<>(payment);
              }

              @Override
              public String renamed(int limit, boolean simulate) {
                return limit + " " + simulate;
              }
            }));

    RpcResponse response =
        runtime.sendRequest(
            RpcRequest.of("odd.request", "POST", "/v1/renamed?" + query).withJson(data));

    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(response.data()).contains(reply);
    assertThat(runtime.health().warnings()).noneMatch(warning -> warning.startsWith("Odd."));
  }
}
