package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;
import org.testng.ITestNGListener;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;

/** Runs the Reactive Streams TCK, which is written for TestNG, on a client's publisher. */
class FlowTckTest extends StreamFixture {
  private static Feed feed;

  public static class Verification extends FlowPublisherVerification<Long> {
    public Verification() {
      super(new TestEnvironment(5000, 50, 50), 500);
    }

    @Override
    public Flow.Publisher<Long> createFlowPublisher(long count) {
      return feed.numbers(count);
    }

    @Override
    public Flow.Publisher<Long> createFailedFlowPublisher() {
      return feed.numbers(-1);
    }
  }

  @Test
  void thePublisherPasses() {
    serve(this::endless);
    feed = feed();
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
