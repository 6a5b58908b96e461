package rooms;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** What CI checks beyond the manual's application. */
@Path("/checks")
public class Checks {
  private static final AtomicInteger VISITS = new AtomicInteger();
  private static final BlockingQueue<Integer> ENDED = new LinkedBlockingQueue<>();

  /** Each method answers with the number of its request's {@link Visit}. */
  @RpcService(queue = "visits.request")
  public interface Visits {
    int blocking();

    int failing();

    Uni<Integer> later();

    Stream<Integer> lazily();

    Multi<Integer> endlessly();
  }

  @RpcEvents(exchange = "visits.event")
  public interface VisitEvents {
    void visited();
  }

  @RequestScoped
  static class Visit {
    private int number;

    int number() {
      number = number == 0 ? VISITS.incrementAndGet() : number;
      return number;
    }

    @PreDestroy
    void end() {
      ENDED.add(number);
    }
  }

  @Singleton
  static class VisitService implements Visits, VisitEvents {
    @Inject Visit visit;

    // snippet:customize
    void customize(@Observes RpcRuntime.Builder builder) {
      builder.mapException(ArithmeticException.class, e -> new RpcStatusException(400, "BAD_SUM", ""));
    }
    // end:customize

    @Override
    public int blocking() {
      return visit.number();
    }

    @Override
    public int failing() {
      throw new ArithmeticException("visit " + visit.number());
    }

    @Override
    public Uni<Integer> later() {
      visit.number();
      return Uni.createFrom().voidItem().emitOn(Infrastructure.getDefaultWorkerPool()).map(nothing -> visit.number());
    }

    @Override
    public Stream<Integer> lazily() {
      visit.number();
      return Stream.generate(visit::number).limit(2);
    }

    @Override
    public Multi<Integer> endlessly() {
      visit.number();
      return Multi.createFrom().range(0, Integer.MAX_VALUE).map(i -> visit.number());
    }

    @Override
    public void visited() {
      visit.number();
    }
  }

  @Inject Visits visits;
  @Inject VisitEvents events;

  @GET
  public String run() throws InterruptedException {
    expect(1, visits.blocking());
    expect(2, visits.later().await().indefinitely());
    try (Stream<Integer> items = visits.lazily()) {
      expect(3, items.skip(1).findFirst().orElseThrow());
    }
    expect(4, visits.endlessly().skip().first(1000).toUni().await().indefinitely());
    try {
      visits.failing();
    } catch (RpcStatusException e) {
      expect(5, e.reason().equals("BAD_SUM") ? 5 : 0);
    }
    events.visited();
    expect(6, 6);
    return "each request had a scope of its own";
  }

  /** Checks a request's answer, and that its scope has ended. */
  private static void expect(int visit, int answer) throws InterruptedException {
    Integer ended = ENDED.poll(20, TimeUnit.SECONDS);
    if (answer != visit || ended == null || ended != visit) {
      throw new IllegalStateException("visit %d answered %d, and %s ended".formatted(visit, answer, ended));
    }
  }
}
