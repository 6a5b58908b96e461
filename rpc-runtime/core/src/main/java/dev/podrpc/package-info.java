/**
 * Calls and serves podrpc contracts. Start at {@link dev.podrpc.RpcRuntime}; every failure of a
 * call is an {@link dev.podrpc.RpcException}.
 */
@NullMarked
package dev.podrpc;

import org.jspecify.annotations.NullMarked;
