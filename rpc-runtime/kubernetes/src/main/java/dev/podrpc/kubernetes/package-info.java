/** Feeds what Kubernetes knows of a service's pods to a caller's circuit breakers. */
@NullMarked
package dev.podrpc.kubernetes;

import org.jspecify.annotations.NullMarked;
