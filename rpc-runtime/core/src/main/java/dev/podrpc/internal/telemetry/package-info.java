/** Connects the runtime to Micrometer. Each side defines its own meters on top of this. */
@NullMarked
package dev.podrpc.internal.telemetry;

import org.jspecify.annotations.NullMarked;
