package dev.podrpc.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcContext;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class FakeRequestTest {
  @Test
  void aHandlerSeesItsRequestExpire() {
    // snippet:expire
    FakeRequest request = FakeRequest.withTimeLeft(Duration.ofSeconds(1));
    AtomicBoolean stopped = new AtomicBoolean();
    request.context().run(() -> RpcContext.current().onCancel(() -> stopped.set(true)));

    request.advance(Duration.ofMillis(999));
    assertThat(request.context().remaining()).contains(Duration.ofMillis(1));
    assertThat(stopped).isFalse();

    request.advance(Duration.ofMillis(1));
    assertThat(stopped).isTrue();
    // end:expire
  }

  @Test
  void aRequestCanBeCancelledBeforeItsHandlerRuns() {
    FakeRequest request = FakeRequest.withNoDeadline();
    assertThat(request.context().isCancelled()).isFalse();

    request.cancel();

    assertThat(request.context().call(() -> RpcContext.current().isCancelled())).isTrue();
    assertThat(RpcContext.current().isCancelled()).isFalse();
  }
}
