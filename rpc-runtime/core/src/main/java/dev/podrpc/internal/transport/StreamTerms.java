package dev.podrpc.internal.transport;

import dev.podrpc.internal.wire.Credit;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The terms on which a caller accepts a stream.
 *
 * @param credit how much the pod may send at first
 * @param mayStartSilent whether the deadline is for the stream's opening, and not its first item
 * @param mayResume whether the caller can go on after a lost connection
 * @param input null if the caller sends no stream. Otherwise, how long a single result may take
 *     after the end of that stream.
 */
public record StreamTerms(
    Credit credit, boolean mayStartSilent, boolean mayResume, @Nullable Duration input) {}
