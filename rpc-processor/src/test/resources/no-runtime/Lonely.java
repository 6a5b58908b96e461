package errors;

@dev.podrpc.annotation.RpcService(queue = "q") interface Lonely {}
// ^ [podrpc:runtime-missing] The code for Lonely needs dev.podrpc.RpcRuntime, which is not visible. Add the dependency dev.podrpc:rpc-runtime and, in a named module, 'requires dev.podrpc'.
