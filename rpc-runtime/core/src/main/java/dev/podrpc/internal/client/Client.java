package dev.podrpc.internal.client;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.contract.Flaws;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.flow.ReceiveWindows;
import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.thread.BoundedExecutor;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.ClientTransport;
import dev.podrpc.internal.transport.Transport;
import dev.podrpc.internal.wire.WireFormat;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calling side of one runtime. It builds the chain of steps, and owns what the calls share. */
public final class Client {
  private final ClientOptions options;
  private final WireFormat format;
  private final ClientMetrics metrics;
  private final ClientTransport transport;
  private final Targets targets;
  private final LateReplies lateReplies;
  private final Attempt.Shared attempts;
  private final RetryStep retries;
  private final RoutingStep routing;
  private final CallLauncher launcher;
  private final CallbackPool callbacks;
  private final Scheduler.Pool inputThreads;
  private final InterceptingCaller caller;
  private final Flaws flaws = new Flaws();

  // Descriptors are constants of generated classes, so the program's code bounds this map.
  private final Map<MethodDescriptor, ClientMethod> methods = new ConcurrentHashMap<>();

  /** Starts to connect to the broker. */
  public Client(
      ClientOptions options,
      Transport broker,
      Targets targets,
      WireFormat format,
      Telemetry telemetry,
      Scheduler scheduler,
      Failure.ExceptionFactory exceptions) {
    this.options = options;
    this.format = format;
    this.targets = targets;
    metrics = new ClientMetrics(telemetry);
    callbacks = new CallbackPool(scheduler, options.callbackExecutor());
    lateReplies = new LateReplies(scheduler);
    ByteBudget memory = new ByteBudget(options.maxBufferedBytes());
    // A source can need one thread to produce its items, and another to be stopped.
    int maxThreads = (int) Math.min(Integer.MAX_VALUE, 2L * options.maxStreams());
    inputThreads = scheduler.newPool("source", maxThreads);
    attempts =
        new Attempt.Shared(
            format,
            scheduler,
            metrics,
            exceptions,
            new ReconnectGrace(options.clock()),
            new TimeoutJudge(scheduler, lateReplies, format),
            memory,
            new ReceiveWindows(memory),
            memory.part(memory.limit() / 4),
            new BoundedExecutor<Runnable>(maxThreads, inputThreads, callbacks::submit)::submit,
            options.streamResumeTimeout(),
            new Semaphore(options.maxStreams()),
            new AtomicLong(),
            new LongAdder());
    transport = broker.connect(attempts.memory(), new TransportListener());
    routing =
        new RoutingStep(
            new RequestSender(transport, targets, attempts, options.maxCallsInFlight()), attempts);
    retries = new RetryStep(targets, scheduler, metrics, routing);
    CallStep chain =
        new FallbackStep(
            new CancellationStep(
                new StaleResultStep(options.staleCacheBytes(), options.clock(), metrics, retries)));
    ClientCall.Shared calls = new ClientCall.Shared(options, format, scheduler, metrics);
    launcher = new CallLauncher(calls, chain, callbacks, telemetry);
    caller = new InterceptingCaller(options.interceptors(), launcher);
  }

  public InterceptingCaller caller() {
    return caller;
  }

  /** Prepares a contract's methods, so that a flaw in their types is reported before any call. */
  public void prepare(ContractDescriptor contract) {
    contract.methods().forEach(this::method);
  }

  public ClientMethod method(MethodDescriptor descriptor) {
    ClientMethod known = methods.get(descriptor);
    return known != null ? known : methods.computeIfAbsent(descriptor, this::newMethod);
  }

  /** Sends a one-way request, which has reached the wrong pod, on to one that has its key. */
  public CompletableFuture<?> forward(
      MethodDescriptor method, String key, byte[] request, Map<String, String> headers) {
    CallContext context = CallContext.NONE;
    for (Map.Entry<String, String> header : headers.entrySet()) {
      context = context.withHeader(header.getKey(), header.getValue());
    }
    return launcher.callAsync(method(method).forwarding(key, request), context);
  }

  public String queuePrefix() {
    return options.queuePrefix();
  }

  /** Why calls cannot be sent, or null if they can. */
  public @Nullable BrokerProblem connectionProblem() {
    return transport.problem();
  }

  /** What works less well than it could. */
  public List<String> warnings() {
    return Stream.concat(transport.warnings().stream(), flaws.all().stream()).toList();
  }

  /** How much of each limited thing the calls hold. All are zero when no call is under way. */
  public Map<String, Long> holdings() {
    return Map.of(
        "bytes of calls", attempts.memory().used(),
        "places of calls", targets.callsInFlight(),
        "permits", attempts.permits().sum(),
        "streams being read",
            (long) options.maxStreams() - attempts.streamPlaces().availablePermits());
  }

  /** Fails the calls in flight, and disconnects by the deadline. */
  public void close(long deadline) {
    retries.close();
    transport.close(deadline);
    routing.close();
    lateReplies.close();
    attempts.windows().close();
    callbacks.close();
    inputThreads.keepNoIdleThreads();
  }

  WireFormat format() {
    return format;
  }

  boolean justReconnected() {
    return attempts.reconnectGrace().isRunning();
  }

  private ClientMethod newMethod(MethodDescriptor descriptor) {
    MethodCodec codec = new MethodCodec(format.mapper(), descriptor);
    String refusal = flaws.report(descriptor.name(), codec.flawForCaller());
    return new ClientMethod(descriptor, codec, refusal, options, metrics);
  }

  private final class TransportListener implements ClientTransport.Listener {
    @Override
    public void onReconnected() {
      attempts.reconnectGrace().start();
    }

    @Override
    public void onPodReturned(String queue, String occasion, Duration goneFor) {
      targets.returned(queue, occasion, goneFor);
    }

    @Override
    public void onStrayReply(@Nullable String id, byte[] message) {
      metrics.strayReply();
      lateReplies.arrived(id, message);
    }
  }
}
