package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.wire.Text;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The request that the current thread is working for, and the headers that its calls carry. It is
 * immutable and thread-safe. A handler runs in its request's context, and a call's callbacks run in
 * the context in which it was made.
 */
public final class RpcContext {
  /** Work that returns a value, and may throw. */
  @FunctionalInterface
  public interface Task<T extends @Nullable Object, E extends Exception> {
    /** Does the work. */
    T call() throws E;
  }

  private final CallContext context;

  RpcContext(CallContext context) {
    this.context = context;
  }

  /** The current thread's context. Outside a request it has no caller, id, header or deadline. */
  public static RpcContext current() {
    return new RpcContext(CallContext.current());
  }

  /**
   * The service name that the caller gave, or empty. Nothing checks it, so do not base access on
   * it.
   */
  public String caller() {
    return context.caller();
  }

  /** The request's id, or empty outside a request. */
  public String requestId() {
    return context.requestId();
  }

  /**
   * A header that was set with {@link #withHeader}, or else one that came with the request. Names
   * ignore case.
   */
  public Optional<String> header(String name) {
    return Optional.ofNullable(context.header(name));
  }

  /**
   * The time until the caller stops waiting, which is never negative. Empty if there is no
   * deadline, or the request has been answered.
   */
  public Optional<Duration> remaining() {
    return context.lifetime().remaining();
  }

  /** Whether the caller gave up, or the deadline passed, before the request was answered. */
  public boolean isCancelled() {
    return context.lifetime().isCancelled();
  }

  /**
   * Runs an action once when the request is cancelled, on one of the runtime's threads. If it has
   * been cancelled already, the action runs now. If the request is answered first, the action never
   * runs.
   */
  public void onCancel(Runnable action) {
    Runnable unused = context.lifetime().onCancel(requireNonNull(action, "action"));
  }

  /**
   * A context whose calls also carry this header.
   *
   * @throws IllegalArgumentException if the name has anything but ASCII letters, digits, {@code -},
   *     {@code _} and {@code .}, or the headers would take over 16 KiB
   */
  public RpcContext withHeader(String name, String value) {
    return new RpcContext(
        context.withHeader(requireNonNull(name, "name"), requireNonNull(value, "value")));
  }

  /** A context with the same id and headers, which has no deadline and is never cancelled. */
  public RpcContext detached() {
    return new RpcContext(context.detached());
  }

  /** Runs a task on this thread, in this context, and returns its result. */
  public <T extends @Nullable Object, E extends Exception> T call(Task<T, E> task) throws E {
    Runnable leave = context.enter();
    try {
      return task.call();
    } finally {
      leave.run();
    }
  }

  /**
   * As {@link #call}, for a task that throws no checked exception. Use this one in Kotlin, which
   * cannot infer the other's type of exception.
   */
  public <T extends @Nullable Object> T get(Supplier<T> task) {
    return context.get(task);
  }

  /** Runs a task on this thread, in this context. */
  public void run(Runnable task) {
    context.run(task);
  }

  /** An executor that passes its tasks to {@code executor}, where they run in this context. */
  public Executor wrap(Executor executor) {
    requireNonNull(executor, "executor");
    return task -> executor.execute(() -> context.run(task));
  }

  CallContext unwrap() {
    return context;
  }

  @Override
  public String toString() {
    return "RpcContext[request " + Text.quote(requestId()) + " from " + Text.quote(caller()) + "]";
  }
}
