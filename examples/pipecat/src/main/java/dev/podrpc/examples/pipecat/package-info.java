/** A service whose sessions live in one pod's memory, a caller of it, and a demo of both. */
@NullMarked
package dev.podrpc.examples.pipecat;

import org.jspecify.annotations.NullMarked;
