package dev.podrpc.internal.client;

import dev.podrpc.internal.amqp.BrokerOptions;
import dev.podrpc.internal.amqp.BrokerProblem;
import dev.podrpc.internal.amqp.publish.RequestPublisher;
import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.contract.Flaws;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.wire.Envelopes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calling side of one runtime. It owns what the calls share. */
public final class Client {
  /** Lets the command line reach a runtime's client, through one of its stubs. */
  public interface Holder {
    Client client();
  }

  private final ClientOptions options;
  private final Envelopes envelopes;
  private final Retries retries;
  private final ClientMetrics metrics;
  private final ReconnectGrace reconnectGrace;
  private final StaleResults staleResults;
  private final RequestPublisher requests;
  private final Calls calls;
  private final RequestPublisher delays;
  private final CallbackPool callbacks;
  private final Flaws flaws = new Flaws();

  // Descriptors are constants of generated classes, so the program's code bounds this map.
  private final Map<MethodDescriptor, ClientMethod> methods = new ConcurrentHashMap<>();

  /** Starts to connect to the broker. */
  public Client(
      ClientOptions options,
      BrokerOptions broker,
      Targets targets,
      Envelopes envelopes,
      Telemetry telemetry,
      Scheduler scheduler,
      Failure.ExceptionFactory exceptions) {
    this.envelopes = envelopes;
    this.options = options;
    callbacks = new CallbackPool(scheduler, options.callbackExecutor());
    metrics = new ClientMetrics(telemetry);
    retries = new Retries(targets, metrics);
    reconnectGrace = new ReconnectGrace(options.clock());
    staleResults = new StaleResults(options.staleCacheBytes(), options.clock());
    ByteBudget buffer = new ByteBudget(options.maxBufferedBytes());
    LateReplies lateReplies = new LateReplies(scheduler);
    RequestPublisher.StrayReplies strayReplies =
        (id, message) -> {
          metrics.strayReply();
          lateReplies.arrived(id, message);
        };
    requests =
        RequestPublisher.forCalls(broker, scheduler, buffer, reconnectGrace::start, strayReplies);
    delays = RequestPublisher.forDelays(broker, scheduler, buffer);
    OutcomeClassifier classifier = new OutcomeClassifier(envelopes, reconnectGrace, exceptions);
    TimeoutJudge timeouts = new TimeoutJudge(requests, lateReplies, envelopes);
    Conversation.Shared conversations =
        new Conversation.Shared(
            requests.signals(), scheduler, envelopes, new Semaphore(options.maxStreams()));
    RequestSender sender =
        new RequestSender(
            options,
            targets,
            new CallAttempt.Factory(requests, classifier, timeouts, buffer, conversations),
            new CallAttempt.Factory(delays, classifier, timeouts, buffer, conversations),
            envelopes,
            classifier,
            metrics);
    calls =
        new Calls(
            options.interceptors(),
            new CallStarter(options, sender, retries, callbacks, scheduler, telemetry));
  }

  public Calls calls() {
    return calls;
  }

  /** Prepares a contract's methods, so that a flaw in their types is reported before any call. */
  public void prepare(ContractDescriptor contract) {
    contract.methods().forEach(this::method);
  }

  public ClientMethod method(MethodDescriptor descriptor) {
    ClientMethod known = methods.get(descriptor);
    return known != null ? known : methods.computeIfAbsent(descriptor, this::newMethod);
  }

  public String queuePrefix() {
    return options.queuePrefix();
  }

  /** Why calls cannot be sent, or null if they can. */
  public @Nullable BrokerProblem connectionProblem() {
    return requests.problem();
  }

  /** What works less well than it could. */
  public List<String> warnings() {
    return Stream.of(requests.warnings(), delays.warnings(), flaws.all())
        .flatMap(List::stream)
        .toList();
  }

  /** Fails the calls in flight, and disconnects by a {@link System#nanoTime} deadline. */
  public void close(long deadline) {
    retries.close();
    requests.close(deadline);
    delays.close(deadline);
    callbacks.close();
  }

  boolean justReconnected() {
    return reconnectGrace.isRunning();
  }

  private ClientMethod newMethod(MethodDescriptor descriptor) {
    MethodCodec codec = new MethodCodec(envelopes.mapper(), descriptor);
    String refusal = flaws.report(descriptor.name(), codec.flawForCaller());
    return new ClientMethod(descriptor, codec, refusal, options, envelopes, staleResults, metrics);
  }
}
