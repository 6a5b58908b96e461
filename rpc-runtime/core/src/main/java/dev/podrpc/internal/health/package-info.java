/** Runs a service's own health checks, and keeps their latest results. */
@NullMarked
package dev.podrpc.internal.health;

import org.jspecify.annotations.NullMarked;
