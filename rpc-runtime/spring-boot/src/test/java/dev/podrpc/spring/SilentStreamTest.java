package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcRuntime;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class SilentStreamTest extends BootFixture {
  @RpcService(queue = "alerts")
  interface Alerts {
    // snippet:silent
    @PerPod
    @Rpc(timeoutMillis = 1000, mayStartSilent = true)
    Flow.Publisher<String> alerts(@HostId String hostId, UUID id);
    // end:silent
  }

  static class AlertService implements Alerts {
    final SubmissionPublisher<String> raised = new SubmissionPublisher<>();

    @Override
    public Flow.Publisher<String> alerts(String hostId, UUID id) {
      return raised;
    }
  }

  private static final class FirstItem implements Flow.Subscriber<String> {
    final CompletableFuture<String> item = new CompletableFuture<>();

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.request(1);
    }

    @Override
    public void onNext(String next) {
      item.complete(next);
    }

    @Override
    public void onError(Throwable failure) {
      item.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {}
  }

  @Test
  void aBeanCanServeAStreamThatIsSilentForLongerThanItsTimeout() {
    ConfigurableApplicationContext pod = run(AlertService.class);
    SubmissionPublisher<String> raised = pod.getBean(AlertService.class).raised;
    FirstItem first = new FirstItem();

    new SilentStreamTest_AlertsClient(pod.getBean(RpcRuntime.class))
        .withTimeout(Duration.ofSeconds(2))
        .alerts("pod-1", UUID.randomUUID())
        .subscribe(first);
    await().until(raised::hasSubscribers);
    await().during(Duration.ofMillis(2500)).until(() -> !first.item.isDone());
    raised.submit("late");

    assertThat(first.item).succeedsWithin(Duration.ofSeconds(10)).isEqualTo("late");
  }
}
