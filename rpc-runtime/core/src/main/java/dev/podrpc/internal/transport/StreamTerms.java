package dev.podrpc.internal.transport;

/**
 * The terms on which a caller accepts a stream.
 *
 * @param credit how much the pod may send at first
 * @param mayStartSilent whether the deadline is for the stream's opening, and not its first item
 * @param mayResume whether the caller can go on after a lost connection
 */
public record StreamTerms(Credit credit, boolean mayStartSilent, boolean mayResume) {}
