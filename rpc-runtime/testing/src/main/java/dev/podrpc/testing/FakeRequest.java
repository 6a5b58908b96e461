package dev.podrpc.testing;

import dev.podrpc.RpcContext;
import dev.podrpc.SampleRequest;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * A request that no caller sent, for a unit test of a handler that watches its deadline or its
 * cancellation. Run the handler in its {@link #context}. Its clock moves only when told. It is
 * thread-safe.
 */
public final class FakeRequest {
  private final FakeClock clock = new FakeClock();
  private final SampleRequest request;

  private FakeRequest(OptionalLong deadline) {
    request = new SampleRequest(deadline, clock);
  }

  /** A request with no deadline, as one from a Go service has. */
  public static FakeRequest withNoDeadline() {
    return new FakeRequest(OptionalLong.empty());
  }

  /** A request that has so much time left. With none, it has expired. */
  public static FakeRequest withTimeLeft(Duration time) {
    return new FakeRequest(OptionalLong.of(time.toNanos()));
  }

  /** Its caller is {@code test}. Add headers with {@link RpcContext#withHeader}. */
  public RpcContext context() {
    return request.context();
  }

  /** Cancels it, as its caller would. The actions of {@code onCancel} run on this thread. */
  public void cancel() {
    request.cancel();
  }

  /**
   * Lets time pass. If that reaches the deadline, the request is cancelled.
   *
   * @throws IllegalArgumentException if the time is negative
   */
  public void advance(Duration time) {
    clock.advance(time);
    if (context().isCancelled()) {
      cancel();
    }
  }
}
