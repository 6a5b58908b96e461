package dev.podrpc;

/**
 * The reply to an {@link RpcRequest}, whatever its status.
 *
 * @param statusCode its status code
 * @param dataType its {@code data_type}, which may be empty
 * @param data its data as JSON text; empty if there is none
 */
public record RpcResponse(int statusCode, String dataType, String data) {}
