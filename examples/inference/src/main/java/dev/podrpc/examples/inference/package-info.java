/**
 * Two model versions on one queue: a breaker for each, backoff, and every kind of fallback. It also
 * has a stream of tokens, and a detector that answers a stream of audio.
 */
@NullMarked
package dev.podrpc.examples.inference;

import org.jspecify.annotations.NullMarked;
