/** Keeps one breaker for each target, with its meters and holds, and bounds how many there are. */
@NullMarked
package dev.podrpc.internal.targets;

import org.jspecify.annotations.NullMarked;
