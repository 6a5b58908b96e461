package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.amqp.BrokerOptions;
import dev.podrpc.internal.amqp.BrokerProblem;
import dev.podrpc.internal.amqp.publish.RequestPublisher;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.Interceptors;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.contract.Flaws;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Futures;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.wire.Envelopes;
import io.micrometer.observation.Observation;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calling side of one runtime. Every call starts here. */
public final class Client {
  /** Lets the command line reach a runtime's client, through one of its stubs. */
  public interface Holder {
    Client client();
  }

  private final ClientOptions options;
  private final Envelopes envelopes;
  private final Retries retries;
  private final Telemetry telemetry;
  private final Scheduler scheduler;
  private final ClientMetrics metrics;
  private final ReconnectGrace reconnectGrace;
  private final StaleResults staleResults;
  private final RequestPublisher calls;
  private final RequestPublisher delays;
  private final RequestSender sender;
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
    this.telemetry = telemetry;
    this.scheduler = scheduler;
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
    calls =
        RequestPublisher.forCalls(broker, scheduler, buffer, reconnectGrace::start, strayReplies);
    delays = RequestPublisher.forDelays(broker, scheduler, buffer);
    OutcomeClassifier classifier = new OutcomeClassifier(envelopes, reconnectGrace, exceptions);
    TimeoutJudge timeouts = new TimeoutJudge(calls, lateReplies, envelopes);
    Conversation.Shared conversations =
        new Conversation.Shared(calls, scheduler, envelopes, new Semaphore(options.maxStreams()));
    sender =
        new RequestSender(
            options,
            targets,
            new CallAttempt.Factory(calls, classifier, timeouts, buffer, conversations),
            new CallAttempt.Factory(delays, classifier, timeouts, buffer, conversations),
            envelopes,
            classifier,
            metrics);
  }

  /** Prepares a contract's methods, so that a flaw in their types is reported before any call. */
  public void prepare(ContractDescriptor contract) {
    contract.methods().forEach(this::method);
  }

  public ClientMethod method(MethodDescriptor descriptor) {
    ClientMethod known = methods.get(descriptor);
    return known != null ? known : methods.computeIfAbsent(descriptor, this::newMethod);
  }

  /**
   * Makes a call, and waits for its result until its deadline.
   *
   * @throws CancellationException if the thread is interrupted, whose flag stays set
   */
  public <R extends @Nullable Object> R call(CallSpec<R> spec) {
    return intercepted(spec, context -> call(spec, context));
  }

  /** Makes a call without waiting. Cancelling the future ends the call. */
  public <R extends @Nullable Object> CompletableFuture<R> callAsync(CallSpec<R> spec) {
    if (!isIntercepted(spec)) {
      return callAsync(spec, CallContext.current());
    }
    // An interceptor can proceed late, or twice. Cancelling its result must reach each of those
    // calls.
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    CompletableFuture<R> result =
        intercept(
            spec,
            context -> {
              if (over.isDone()) {
                throw new CancellationException(spec.name.full() + " has ended already");
              }
              CompletableFuture<R> call = callAsync(spec, context);
              Future<?> unused = over.thenRun(() -> call.cancel(false));
              return call;
            });
    Future<?> unused = result.handle((value, failure) -> over.complete(true));
    return result;
  }

  /** Starts a call whose items are read as a blocking stream. It does not wait for the first. */
  public <T extends @Nullable Object> Stream<T> stream(CallSpec<Object> spec) {
    // An interceptor can open a stream and then fail, or return another.
    Queue<Stream<T>> opened = new ConcurrentLinkedQueue<>();
    Runnable closeAll = () -> opened.forEach(Stream::close);
    try {
      return intercepted(
              spec,
              context -> {
                Stream<T> stream = StreamReader.of(openStream(spec, context));
                opened.add(stream);
                return stream;
              })
          .onClose(closeAll);
    } catch (Throwable thrown) {
      closeAll.run();
      throw thrown;
    }
  }

  /**
   * Returns a publisher that makes the call for each subscriber, in the context that is current
   * now. It never throws.
   */
  public <T> Flow.Publisher<T> publisher(Supplier<CallSpec<Object>> describe) {
    CallContext made = CallContext.current();
    return subscriber -> {
      requireNonNull(subscriber, "subscriber");
      made.run(
          () -> {
            Future<?> unused =
                this.<T>interceptPublisher(describe)
                    .exceptionally(
                        failure ->
                            each ->
                                StreamSubscription.subscribe(
                                    each,
                                    inCallbacks(made),
                                    () -> CompletableFuture.failedFuture(failure)))
                    .thenAccept(items -> items.subscribe(subscriber));
          });
    };
  }

  public String queuePrefix() {
    return options.queuePrefix();
  }

  /** Runs the interceptors around a call that gives its result on this thread. */
  private <R extends @Nullable Object> R intercepted(
      CallSpec<?> spec, Function<CallContext, R> call) {
    return isIntercepted(spec)
        ? await(
            intercept(spec, context -> CompletableFuture.completedFuture(call.apply(context))),
            spec)
        : call.apply(CallContext.current());
  }

  private <T> CompletableFuture<Flow.Publisher<T>> interceptPublisher(
      Supplier<CallSpec<Object>> describe) {
    try {
      CallSpec<Object> spec = describe.get();
      return intercept(
          spec,
          context ->
              CompletableFuture.<Flow.Publisher<T>>completedFuture(
                  each ->
                      StreamSubscription.subscribe(
                          each, inCallbacks(context), () -> openStream(spec, context))));
    } catch (Throwable thrown) { // A bad argument.
      return CompletableFuture.failedFuture(thrown);
    }
  }

  private CompletableFuture<Object> openStream(CallSpec<Object> spec, CallContext context) {
    CompletableFuture<Object> call = callAsync(spec, context);
    RequestLifetime parent = parentOf(context);
    if (parent != null) {
      Future<?> unused =
          call.thenAccept(
              result -> {
                if (result instanceof ReplyStream stream) {
                  stream.follow(parent);
                }
              });
    }
    return call;
  }

  private Executor inCallbacks(CallContext context) {
    Observation parent = telemetry.current();
    return task -> callbacks.submit(() -> context.run(() -> parent.scoped(task)));
  }

  private boolean isIntercepted(CallSpec<?> spec) {
    return !options.interceptors().isEmpty() && spec.arguments() != null;
  }

  @SuppressWarnings("unchecked") // An interceptor that replaces a result must keep its type.
  private <R extends @Nullable Object> CompletableFuture<R> intercept(
      CallSpec<?> spec, Interceptors.Target target) {
    return (CompletableFuture<R>)
        options
            .interceptors()
            .run(
                spec.name.full(),
                () -> requireNonNull(spec.arguments()),
                CallContext.current(),
                target);
  }

  private static <R extends @Nullable Object> R await(
      CompletableFuture<R> result, CallSpec<?> spec) {
    BlockingCallExecutor waiter = new BlockingCallExecutor();
    if (!result.isDone()) {
      Future<?> unused = result.whenComplete((value, failure) -> waiter.execute(() -> {}));
    }
    if (!waiter.runUntilDone(result)) {
      throw new CancellationException(spec.name.full() + " on " + spec.queue + ": interrupted");
    }
    return Futures.resultOf(result);
  }

  private <R extends @Nullable Object> ClientCall<R> newCall(
      CallSpec<R> spec, CallContext context, CallExecutor executor, CompletableFuture<R> result) {
    return new ClientCall<>(
        new CallRequest<>(spec, context, options.propagatedHeaders()),
        sender,
        retries,
        executor,
        result);
  }

  private @Nullable RequestLifetime parentOf(CallContext context) {
    return options.propagatesCancellation() && context.lifetime().passesOnCancellation()
        ? context.lifetime()
        : null;
  }

  private <R extends @Nullable Object> R call(CallSpec<R> spec, CallContext context) {
    BlockingCallExecutor executor = new BlockingCallExecutor();
    CompletableFuture<R> result = new CompletableFuture<>();
    ClientCall<R> call = newCall(spec, context, executor, result);
    call.start(parentOf(context));
    if (!executor.runUntilDone(result)) {
      call.cancel("interrupted");
    }
    return Futures.resultOf(result);
  }

  private <R extends @Nullable Object> CompletableFuture<R> callAsync(
      CallSpec<R> spec, CallContext context) {
    AsyncCallExecutor executor =
        new AsyncCallExecutor(callbacks, scheduler, context, telemetry.current());
    CompletableFuture<R> result = new CallFuture<>(executor);
    ClientCall<R> call = newCall(spec, context, executor, result);
    executor.start(() -> call.start(parentOf(context)));
    // If the user completes the future, the permit is given back before their cancel() returns.
    Future<?> unused =
        result.handle(
            (value, failure) -> {
              executor.finish(() -> call.cancel("cancelled"));
              return true;
            });
    return result;
  }

  /** Why calls cannot be sent, or null if they can. */
  public @Nullable BrokerProblem connectionProblem() {
    return calls.problem();
  }

  /** What works less well than it could. */
  public List<String> warnings() {
    return Stream.of(calls.warnings(), delays.warnings(), flaws.all())
        .flatMap(List::stream)
        .toList();
  }

  /** Fails the calls in flight, and disconnects by a {@link System#nanoTime} deadline. */
  public void close(long deadline) {
    retries.close();
    calls.close(deadline);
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
