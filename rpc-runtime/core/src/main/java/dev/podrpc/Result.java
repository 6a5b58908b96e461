package dev.podrpc;

import org.jspecify.annotations.Nullable;

/** A call's value or its failure. Failures travel as values, since a throw is slow. */
record Result<R extends @Nullable Object>(@Nullable R value, @Nullable RpcException failure) {
  static <R extends @Nullable Object> Result<R> of(R value) {
    return new Result<>(value, null);
  }

  static <R extends @Nullable Object> Result<R> failed(RpcException failure) {
    return new Result<>(null, failure);
  }

  @SuppressWarnings("NullAway") // With no failure, the value is the R that was given.
  R get() {
    if (failure != null) {
      throw failure;
    }
    return value;
  }
}
