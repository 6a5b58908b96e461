package dev.podrpc.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory.ConfirmType;

/** Events from their publishers to a durable subscription. The contenders take turns. */
final class Events {
  private static final String QUEUE = "bench.podrpc.subscribe";

  private final Plan plan;
  private final Results results;
  private final LongAdder handled = new LongAdder();

  Events(Plan plan, Results results) {
    this.plan = plan;
    this.results = results;
  }

  void measure() {
    String uri = plan.uri();
    try (RpcRuntime pod = Podrpc.builder(uri).build();
        RpcRuntime publisher = Podrpc.builder(uri).build();
        SpringEvents correlated = new SpringEvents(uri, ConfirmType.CORRELATED, 4, this::handle);
        SpringEvents simple = new SpringEvents(uri, ConfirmType.SIMPLE, 1, this::handle)) {
      pod.subscribe(QUEUE, NoteEventsSubscriber.bind(this::handle));
      NoteEvents podrpc = new NoteEventsPublisher(publisher);
      List<Map.Entry<String, Load.Action>> all =
          List.of(
              Map.entry(RoundTrips.PODRPC, () -> podrpc.noted(Contender.NOTE)),
              Map.entry(
                  "Spring AMQP, correlated confirms", () -> correlated.publish(Contender.NOTE)),
              Map.entry("Spring AMQP, simple confirms", () -> simple.publish(Contender.NOTE)));
      // Few publishers leave the JIT compiler a core. The runs below zero warm up too.
      all.forEach(each -> rate(each.getValue(), 4, plan.warmUp().dividedBy(2)));
      for (int run = -plan.runs() / 2; run < plan.runs(); run++) {
        for (Map.Entry<String, Load.Action> each : all) {
          double rate =
              rate(each.getValue(), RoundTrips.CALLERS, plan.trial().multipliedBy(2).dividedBy(3));
          if (run >= 0) {
            results.add("Events/s, 64 publishers", each.getKey(), rate);
          }
        }
      }
    } finally {
      Podrpc.deleteQueue(uri, QUEUE);
      Podrpc.deleteQueue(uri, QUEUE + ".failed");
    }
  }

  private void handle(Note note) {
    Contender.check(note.id().equals(Contender.NOTE.id()));
    handled.increment();
  }

  /**
   * The clock runs until the last event has been handled, so a backlog does not flatter the rate.
   */
  private double rate(Load.Action publish, int publishers, Duration time) {
    handled.reset();
    long start = System.nanoTime() + Load.START_DELAY_NANOS;
    long published = Load.closed(publish, publishers, time).getTotalCount();
    long deadline = System.nanoTime() + SECONDS.toNanos(60);
    while (handled.sum() < published) {
      Contender.check(deadline - System.nanoTime() > 0);
      Load.sleepUntil(System.nanoTime() + MILLISECONDS.toNanos(1));
    }
    return published * 1e9 / (System.nanoTime() - start);
  }
}
