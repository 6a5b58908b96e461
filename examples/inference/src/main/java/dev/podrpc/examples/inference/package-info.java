/** Two model versions on one queue: a breaker for each, backoff, and every kind of fallback. */
@NullMarked
package dev.podrpc.examples.inference;

import org.jspecify.annotations.NullMarked;
