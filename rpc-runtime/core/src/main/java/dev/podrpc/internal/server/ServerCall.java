package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.flow.ItemSender;
import dev.podrpc.internal.flow.ReceiveWindows;
import dev.podrpc.internal.thread.Futures;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Exchange;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import io.micrometer.observation.Observation;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one owner of a request in a pod. It has the request's state and the list of what it holds.
 * Any thread may tell it what has happened. The state decides whether that still matters, and every
 * way of ending goes through {@link #end}. No other code is called under its lock.
 */
final class ServerCall implements Exchange.Listener {
  /**
   * What the calls of one runtime share.
   *
   * @param actionThreads run the actions of {@code onCancel}
   * @param streamThreads run the code that makes and reads the items of streams
   */
  record Shared(
      ServerOptions options,
      Scheduler scheduler,
      Answers.Shared answers,
      Executor actionThreads,
      Executor streamThreads,
      PodMemory memory,
      ReceiveWindows windows,
      Forwarder forwarder) {}

  /** Sends the answer to a request that has no stream. See {@link ServerExchange#reply}. */
  interface Replier {
    void reply(ServerExchange exchange, Answer answer, boolean isQuick);
  }

  /** A call only moves down this list, unless the broker will not take it when it is leaving. */
  enum State {
    WAITING,
    /** It is on its way back to the broker. */
    LEAVING,
    /** The handler is on a thread. */
    RUNNING,
    /** The handler has returned a future. */
    AWAITING_RESULT,
    /** It has returned a stream, or its caller's stream is open. */
    STREAMING,
    ENDED
  }

  private static final long STAY_NANOS = SECONDS.toNanos(1);

  private final Shared shared;
  private final ServerExchange exchange;
  private final Replier replier;
  private final Spillway spillway;
  private final ServerMethod method;
  private final HandlerRun handler;
  private final Answers answers;
  private final RequestLifetime lifetime;
  private final Holds holds = new Holds();
  private final long arrivedAt;

  /** Completes when none of the user's code works for this call any more. */
  private final CompletableFuture<Boolean> workStopped = new CompletableFuture<>();

  @GuardedBy("this")
  private State state = State.WAITING;

  @GuardedBy("this")
  private boolean isCancelled;

  @GuardedBy("this")
  private @Nullable ItemSender<?> stream;

  /** The state that it was in when it ended. */
  @GuardedBy("this")
  private State lastState = State.WAITING;

  private volatile @Nullable ArgumentStream input;
  private volatile boolean hasResult;
  private volatile boolean didNotRun;
  private volatile long staysUntil;
  private volatile long startedAt;
  private volatile Observation observation = Observation.NOOP;

  ServerCall(
      Shared shared,
      ServerExchange exchange,
      Replier replier,
      Spillway spillway,
      ServerMethod method,
      Request request,
      RouteTable.Match<?> match) {
    this.replier = replier;
    this.spillway = spillway;
    this.shared = shared;
    this.exchange = exchange;
    this.method = method;
    handler = new HandlerRun(method, request, match);

    lifetime =
        new RequestLifetime(exchange.deadline(), shared.scheduler()::now, shared.actionThreads());
    answers = shared.answers().forMethod(method.descriptor().name(), request, exchange, lifetime);
    arrivedAt = shared.scheduler().now();
    staysUntil = arrivedAt;
  }

  ServerExchange exchange() {
    return exchange;
  }

  /** That of the queue that it came from. */
  Spillway spillway() {
    return spillway;
  }

  ServerMethod method() {
    return method;
  }

  Answers answers() {
    return answers;
  }

  RequestLifetime lifetime() {
    return lifetime;
  }

  synchronized State state() {
    return state;
  }

  long arrivedAt() {
    return arrivedAt;
  }

  /** Whether its handler has answered, or its stream is under way or has ended, in time. */
  boolean hasResult() {
    return hasResult;
  }

  /** Whether it ended while its future or its stream was still at work. */
  synchronized boolean isAbandoned() {
    return lastState == State.AWAITING_RESULT || lastState == State.STREAMING;
  }

  /** Whether its stream has ended, and the caller may still need the last of it again. */
  boolean awaitsReceipt() {
    return stream() != null
        && state() == State.ENDED
        && !holds.hasReached(Holds.Until.EXCHANGE_CLOSES);
  }

  /**
   * A stream's first run may still be under way. A caller that can resume keeps to the run that it
   * hears from first.
   */
  boolean mayRunAgain() {
    StreamTerms terms = method.descriptor().hasStream() ? exchange.streamTerms() : null;
    return method.descriptor().idempotent() && (terms == null || terms.mayResume());
  }

  boolean returnedBlockingStream() {
    return handler.returnedStream() != null;
  }

  /** See {@link Answer#didNotRun}. */
  boolean didNotRun() {
    return didNotRun;
  }

  synchronized boolean hasLeft() {
    return lastState == State.LEAVING;
  }

  boolean mayLeave(long now) {
    return now - staysUntil >= 0;
  }

  /** Returns true if the call was waiting. It now cannot start, and must be given to the broker. */
  synchronized boolean leave() {
    boolean leaves = state == State.WAITING && !isCancelled;
    state = leaves ? State.LEAVING : state;
    return leaves;
  }

  /** The broker did not take the call. Returns true if it waits again. */
  boolean stay() {
    staysUntil = shared.scheduler().now() + STAY_NANOS;
    synchronized (this) {
      if (state != State.LEAVING) {
        return false;
      }
      state = State.WAITING;
    }
    shared.scheduler().inBackground(this::dropIfCancelled);
    return true;
  }

  /** Notes that the user's code has produced something, unless that is too late. */
  void onProgress() {
    if (!hasResult && !lifetime.isCancelled()) {
      hasResult = true;
    }
  }

  long startedAt() {
    return startedAt;
  }

  /** The request's deadline, or for one that has none, the time to give it up. */
  long givesUpAt() {
    long since = exchange.event() != null && state() != State.WAITING ? startedAt : arrivedAt;
    return exchange.deadline().orElse(since + shared.options().giveUpAfter().toNanos());
  }

  /**
   * Whether its end matters to anything: a caller waits for it, or it is an event that can be
   * retried.
   */
  boolean isAwaited() {
    return exchange.wantsReply() || exchange.event() != null;
  }

  void hold(Holds.Until until, Runnable release) {
    holds.add(until, release);
  }

  @Override
  public void onFrame(Frame frame) {
    withInput(stream -> stream.onFrame((Frame.Items) frame));
  }

  @Override
  public void onCredit(Credit credit) {
    ItemSender<?> sender = stream();
    if (sender != null) {
      sender.onCredit(credit);
    }
    if (credit.wantsRepeat()) {
      withInput(ArgumentStream::onRejoined); // What was lost one way may be lost both ways.
    }
  }

  @Override
  public void onRejoined() {
    ItemSender<?> sender = stream();
    if (sender != null) {
      withInput(ArgumentStream::onRejoined);
      sender.onRejoined();
    }
  }

  /** A caller also cancels a stream that has ended, to say that it has it all. */
  @Override
  public void onClosed(Ending why) {
    if (why instanceof Ending.Unreadable message) {
      withInput(stream -> stream.onUnreadable(message.cause()));
      return;
    }
    if (why != Ending.Plain.CANCELLED || state() == State.ENDED) {
      drop();
      return;
    }
    synchronized (this) {
      isCancelled = true;
    }
    shared.answers().metrics().cancelled(method.descriptor().name());
    lifetime.cancel();
    shared.scheduler().inBackground(this::dropIfCancelled);
  }

  /** Ends the call with an error, unless it has started. Returns whether it did. */
  boolean refuse(ErrorReason reason, String message) {
    boolean mayHaveRun = reason == ErrorReason.OVERLOADED && exchange.earlierDeliveries() > 0;
    return end(
        State.WAITING,
        () ->
            mayHaveRun
                ? answers.refusal(
                    ErrorReason.OUTCOME_UNKNOWN,
                    "the request may have run on a pod that was lost, and no other had room for it in time")
                : answers.refusal(reason, message));
  }

  /** Runs the handler on this thread. If the handler returns a future, the reply follows later. */
  void run() {
    startedAt = shared.scheduler().now();
    synchronized (this) {
      if (state != State.WAITING || isCancelled) {
        return;
      }
      state = State.RUNNING;
    }
    try {
      exchange.started(startedAt);
      method.queued().accept(startedAt - exchange.sentAt());
      observation = shared.answers().metrics().startHandler(method.descriptor().name(), exchange);
      CallContext context = handler.newContext(exchange.headers(), lifetime);
      if (method.descriptor().takesStream()) {
        prepareInput();
      }
      context.run(
          () ->
              observation.scoped(
                  () -> {
                    handler
                        .start(
                            shared.options().interceptors(),
                            context,
                            shared.scheduler(),
                            this::beforeHandler)
                        .whenComplete(this::onResult);
                  }));
    } catch (Throwable thrown) { // Observation handlers are the user's code.
      onResult(null, thrown);
    } finally {
      synchronized (this) {
        state = state == State.RUNNING ? State.AWAITING_RESULT : state;
      }
      holds.reach(Holds.Until.THREAD_IS_FREE);
      if (input != null && !method.descriptor().streams()) {
        // A future whose input was cut may never complete.
        hold(Holds.Until.CALL_ENDS, this::onWorkStopped);
      }
      dropIfCancelled();
    }
  }

  /** Acts on a call that has started, and has no result at {@link #givesUpAt}. */
  void onOverdue() {
    if (state() == State.STREAMING) {
      expireStream();
      return;
    }
    if (exchange.deadline().isEmpty()) {
      String why =
          "the handler did not finish within %s (giveUpAfter), and may still be running"
              .formatted(shared.options().giveUpAfter());
      cancelAndEnd(null, () -> answers.loggedRefusal(ErrorReason.GAVE_UP, why));
    } else {
      // A call whose handler is on a thread goes on, so that the pod is sent less work.
      cancelAndEnd(State.AWAITING_RESULT, () -> Answer.DROPPED);
    }
    withInput(ArgumentStream::cut);
  }

  /** Ends a stream whose context has been cancelled, unless it has ended. */
  void expireStream() {
    dropIfCancelled();
    if (lifetime.isCancelled()) {
      end(
          State.STREAMING,
          () ->
              answers.refusal(
                  ErrorReason.REQUEST_EXPIRED, "the stream had no item before its deadline"));
    }
  }

  /** Ends the call, since another pod may be handling its key by now. */
  void onKeyLost() {
    cancelAndEnd(
        null,
        () ->
            answers.refusal(
                ErrorReason.KEY_LOST, "the pod was away too long, and has lost the call's key"));
  }

  /** Ends the call because the server has disconnected, whatever its handler still does. */
  void onServerClosed() {
    drop();
    onWorkStopped();
  }

  /** Ends the call with no answer. A stream that has ended lets go of what it has kept. */
  void drop() {
    end(null, () -> Answer.DROPPED);
    ItemSender<?> sender = stream();
    if (sender != null) {
      sender.abort();
    }
  }

  void closeExchange() {
    exchange.close();
    holds.reach(Holds.Until.EXCHANGE_CLOSES);
  }

  void onWorkStopped() {
    workStopped.complete(true);
  }

  /** Ends the call with what the user's code threw. */
  void fail(Throwable thrown) {
    if (!end(null, () -> answerFor(thrown))) {
      answers.logLateFailure(thrown, isCancelled() || method.descriptor().hasStream());
    }
  }

  /**
   * Ends the call if it is in the state {@code from}, or in any state if that is null. Returns
   * false if it is not, or has ended already. The observation stops and the holds are given back
   * before the reply is sent, so that a caller who has the reply sees both.
   */
  boolean end(@Nullable State from, Supplier<Answer> how) {
    boolean hadStarted;
    synchronized (this) {
      if (state == State.ENDED || (from != null && state != from)) {
        return false;
      }
      hadStarted = state != State.WAITING && state != State.LEAVING;
      lastState = state;
      state = State.ENDED;
    }
    Answer answer = Answer.DROPPED;
    try {
      answer = how.get();
      didNotRun = answer.didNotRun();
      shared.answers().metrics().stopHandler(observation, answer, isCancelled());
    } finally {
      release(hadStarted);
      send(isCancelled() ? Answer.DROPPED : answer);
    }
    return true;
  }

  private Answer answerFor(Throwable thrown) {
    if (handler.isBadRequest(thrown)) {
      return answers.refusal(ErrorReason.BAD_REQUEST, String.valueOf(thrown.getMessage()));
    }
    // A handler that stops because its time is up has not failed. Its caller has a timeout.
    boolean hasExpired =
        exchange.deadline().isPresent()
            && lifetime.isCancelled()
            && stream() == null
            && Futures.unwrap(thrown) instanceof CancellationException;
    return hasExpired ? Answer.DROPPED : answers.failure(thrown, isCancelled());
  }

  /** The call ends first, so that what a cancelled handler throws cannot become its answer. */
  private void cancelAndEnd(@Nullable State from, Supplier<Answer> how) {
    end(
        from,
        () -> {
          lifetime.cancel();
          return how.get();
        });
    lifetime.cancel();
  }

  private void onResult(@Nullable Object value, @Nullable Throwable failure) {
    boolean streams = method.descriptor().streams();
    if (failure == null) {
      openInput(); // An interceptor may have answered in the handler's place.
    }
    // Interceptors can replace a result with anything, so its type is not known until here.
    if (streams && failure == null && ItemSender.isSource(value)) {
      if (!beginStream().read(requireNonNull(value))) {
        onWorkStopped();
      }
      return;
    }
    onProgress();
    lifetime.answered();
    onWorkStopped();
    Stream<?> unsent = handler.returnedStream();
    if (unsent != null) { // An interceptor has failed after the handler.
      shared.actionThreads().execute(unsent::close);
    }
    if (failure != null) {
      fail(failure);
    } else if (streams) {
      fail(
          new IllegalStateException(
              "the handler returned "
                  + (value == null ? null : value.getClass())
                  + " in place of a stream"));
    } else if (!end(
            null, () -> isCancelled() ? Answer.DROPPED : answers.result(method.codec(), value))
        && !isCancelled()
        && input == null
        && exchange.deadline().isPresent()) {
      // A reply after the deadline tells the caller that its timeout was too short.
      send(answers.result(method.codec(), value));
    }
  }

  /** Returns null if the handler is to run, and otherwise what takes the place of its result. */
  private @Nullable CompletionStage<?> beforeHandler(@Nullable Object[] arguments) {
    Placement placement = method.placement();
    CompletionStage<?> instead =
        placement == null ? null : placement.admit(this, arguments, shared.forwarder());
    if (instead == null) {
      openInput();
    }
    return instead;
  }

  private void prepareInput() {
    ArgumentStream made = new ArgumentStream(this, shared);
    handler.setInput(made.argument(this::onStreamThread));
    input = made;
    hold(Holds.Until.CALL_ENDS, made::cut);
  }

  /** From now on the call counts as a stream, and not as a handler. */
  private void openInput() {
    if (input != null && stream() == null) {
      beginStream();
      holds.reach(Holds.Until.THREAD_IS_FREE);
    }
  }

  /** Returns the call's one sender, which is aborted if the call ended before it had one. */
  private ItemSender<?> beginStream() {
    ItemSender<?> earlier = stream();
    if (earlier != null) {
      return earlier;
    }
    ResultStream result = new ResultStream(this, shared);
    ItemSender<?> sender = result.newSender(this::onStreamThread);
    exchange.beginStream(result.mayResume());
    boolean hasEnded;
    synchronized (this) {
      if (stream != null) {
        return stream;
      }
      hasEnded = state == State.ENDED;
      if (!hasEnded) {
        state = State.STREAMING;
        stream = sender;
      }
    }
    if (hasEnded) {
      sender.abort();
      return sender;
    }
    holds.reach(Holds.Until.RESULT_IS_READY);
    withInput(ArgumentStream::open);
    result.begin(sender);
    dropIfCancelled();
    return sender;
  }

  private void withInput(Consumer<ArgumentStream> action) {
    ArgumentStream made = input;
    if (made != null) {
      action.accept(made);
    }
  }

  private void onStreamThread(Runnable task) {
    shared.streamThreads().execute(() -> handler.inHandlersContext(() -> observation.scoped(task)));
  }

  /** A cancelled call whose handler is on a thread goes on until the handler returns. */
  private void dropIfCancelled() {
    State now = state();
    if (isCancelled()
        && now != State.RUNNING
        && now != State.LEAVING
        && now != State.ENDED
        && !end(now, () -> Answer.DROPPED)) {
      dropIfCancelled(); // It has moved on meanwhile.
    }
  }

  private void release(boolean hadStarted) {
    if (!hadStarted) {
      onWorkStopped();
      holds.reach(Holds.Until.THREAD_IS_FREE);
    }
    holds.reach(Holds.Until.RESULT_IS_READY);
    holds.reach(Holds.Until.CALL_ENDS);
    if (!workStopped.isDone() && holds.holdsAnyUntil(Holds.Until.WORK_IS_GIVEN_UP)) {
      // The work that a limit is for goes on, although the call has ended. It may never stop.
      Scheduler scheduler = shared.scheduler();
      Future<?> timer =
          scheduler.at(
              scheduler.now() + shared.options().giveUpAfter().toNanos(),
              () -> holds.reach(Holds.Until.WORK_IS_GIVEN_UP));
      holds.add(Holds.Until.WORK_STOPS, () -> timer.cancel(false));
    }
    Future<?> unused =
        workStopped.thenRun(
            () -> {
              holds.reach(Holds.Until.WORK_IS_GIVEN_UP);
              holds.reach(Holds.Until.WORK_STOPS);
            });
  }

  private void send(Answer answer) {
    ItemSender<?> sender = stream();
    byte[] reply = answer.reply();
    if (sender != null) {
      if (answer.equals(Answer.DROPPED)) {
        sender.abort();
      } else {
        sender.finish(reply == null ? null : new Frame.Message(reply));
      }
      lifetime.cancel(); // It tells a source that has not ended to stop.
      return;
    }
    replier.reply(exchange, answer, handler.isQuick());
    closeExchange();
  }

  private synchronized boolean isCancelled() {
    return isCancelled;
  }

  private synchronized @Nullable ItemSender<?> stream() {
    return stream;
  }
}
