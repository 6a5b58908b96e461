package dev.podrpc.internal.transport;

/**
 * How much of a stream may be sent, counted from its start.
 *
 * @param bytes no further item is started once this many bytes are sent; negative for no limit
 */
public record Credit(long items, long bytes) {}
