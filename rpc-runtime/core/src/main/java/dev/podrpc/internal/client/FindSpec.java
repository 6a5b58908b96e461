package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.podrpc.internal.amqp.publish.OutboundRequest;
import dev.podrpc.internal.amqp.publish.PendingRequest;
import dev.podrpc.internal.amqp.publish.TransportEvent;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.PodReport;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.WireException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks every pod of a queue to report. Nobody knows how many there are, so it listens until the
 * answers stop.
 */
public final class FindSpec extends CallSpec<List<PodReport>> {
  private static final long QUIET_NANOS = MILLISECONDS.toNanos(500);
  private static final int MAX_PODS = 100_000;

  public FindSpec(String queue, Duration timeout) {
    super(
        new MethodName("RpcRuntime", "pods"),
        QueueNames.check("queue", queue),
        Purpose.HEALTH,
        timeout,
        null);
  }

  @Override
  byte[] encode(Envelopes envelopes, String serviceName, String requestId) {
    return new byte[0];
  }

  @Override
  List<PodReport> decode(Reply reply) {
    throw new WireException("it is not a pod's report");
  }

  @Override
  OutboundRequest.Kind kind() {
    return OutboundRequest.Kind.FIND;
  }

  @Override
  Conversation conversation(Supplier<Conversation.Wiring> wiring) {
    return new Reports(wiring.get());
  }

  private static final class Reports implements Conversation {
    private final Wiring wiring;

    // Guarded by "this".
    private final List<PodReport> reports = new ArrayList<>();
    private @Nullable Future<?> timer;

    Reports(Wiring wiring) {
      this.wiring = wiring;
    }

    @Override
    public @Nullable Failure prepare(Map<String, String> headers) {
      return null;
    }

    @Override
    public synchronized boolean takesPart(PendingRequest request, byte[] message) {
      Envelopes envelopes = wiring.shared().envelopes();
      try {
        envelopes
            .tryRead(envelopes.readReply(message), PodReport.class)
            .filter(report -> reports.size() < MAX_PODS)
            .ifPresent(reports::add);
      } catch (WireException e) {
        return false;
      }
      if (timer != null) {
        timer.cancel(false);
      }
      timer =
          wiring
              .shared()
              .scheduler()
              .at(
                  System.nanoTime() + QUIET_NANOS,
                  () -> {
                    close(request);
                    wiring.attempt().ended(request, TransportEvent.Plain.STARTED);
                  });
      return true;
    }

    /** If no pod is bound, or none answers, there are no live pods. */
    @Override
    public void ended(PendingRequest request, TransportEvent event) {
      wiring
          .attempt()
          .ended(
              request,
              event instanceof TransportEvent.Plain ? TransportEvent.Plain.STARTED : event);
    }

    @Override
    public synchronized Object result() {
      return reports.stream().sorted(Comparator.comparing(PodReport::hostId)).toList();
    }

    @Override
    public void close(@Nullable PendingRequest request) {
      if (request != null) {
        wiring.shared().signals().endConversation(request, null, false);
      }
    }
  }
}
