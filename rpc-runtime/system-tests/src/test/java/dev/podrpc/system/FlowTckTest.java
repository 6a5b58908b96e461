package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;
import org.testng.ITestNGListener;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;

/**
 * Runs the Reactive Streams TCK, which is written for TestNG, on the publishers that callers and
 * handlers get.
 */
@Tag("broker-neutral")
class FlowTckTest extends StreamFixture {
  private static LongFunction<Flow.Publisher<Long>> publishers;

  public static class Verification extends FlowPublisherVerification<Long> {
    public Verification() {
      super(new TestEnvironment(5000, 50, 50), 500);
    }

    @Override
    public Flow.Publisher<Long> createFlowPublisher(long count) {
      return publishers.apply(count);
    }

    @Override
    public Flow.Publisher<Long> createFailedFlowPublisher() {
      return publishers.apply(-1);
    }
  }

  @Test
  void aCallersPublisherPasses() {
    serve(this::endless);
    verify(feed()::numbers);
  }

  /** The TCK subscribes to one publisher several times, so each subscription makes a call. */
  @Test
  void aHandlersPublisherPasses() {
    TalkService service = new TalkService(lines -> "");
    rig.serve(rig.runtime("talk", options -> options.hostId("a")), TalkServer.bind(service));
    Talk talk = new TalkClient(caller());
    Feed local = new FeedService(this::endless);
    verify(
        count ->
            subscriber -> {
              Future<?> unused = talk.keep(each -> local.numbers(count).subscribe(each));
              try {
                service.kept.take().subscribe(subscriber);
              } catch (InterruptedException e) {
                throw new AssertionError(e);
              }
            });
  }

  private static void verify(LongFunction<Flow.Publisher<Long>> tested) {
    publishers = tested;
    TestListenerAdapter results = new TestListenerAdapter();
    TestNG tck = new TestNG(false);
    tck.setTestClasses(new Class<?>[] {Verification.class});
    tck.addListener((ITestNGListener) results);

    tck.run();

    assertThat(results.getFailedTests())
        .map(test -> test.getName() + ": " + test.getThrowable())
        .isEmpty();
    assertThat(results.getSkippedTests())
        .map(test -> test.getName())
        .noneMatch(name -> name.matches("(required|stochastic).*"));
    assertThat(results.getPassedTests()).hasSizeGreaterThan(20);
  }
}
