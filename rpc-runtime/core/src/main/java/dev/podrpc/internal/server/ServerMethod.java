package dev.podrpc.internal.server;

import dev.podrpc.internal.contract.BoundMethod;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * One method of a contract, as one pod serves it.
 *
 * @param hostArgument what the handler is passed as its host id, or null if it takes none
 */
record ServerMethod(
    MethodDescriptor descriptor,
    MethodCodec codec,
    BoundMethod.Handler handler,
    @Nullable Object hostArgument)
    implements Router.Destination {}
