package dev.podrpc.internal.transport;

/**
 * What a reply says about the pod that sent it.
 *
 * @param waitedMillis how long the request waited, in the broker and in the pod, before it started
 *     or was refused
 */
public record Responder(String pod, long waitedMillis) {}
